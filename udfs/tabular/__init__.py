"""Reading the tables and lists that people save."""
