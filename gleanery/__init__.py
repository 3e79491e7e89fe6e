"""Turn archives into tables, on Spark."""
