"""Internal. Shipped concept files, Spark settings and link categories."""
