"""Internal. What happens to one page, PDF, URL or value: plain Python, with no Spark session and no output."""
