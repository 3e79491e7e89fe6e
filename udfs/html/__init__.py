"""Reading one HTML page."""
