"""URLs in text: finding them, finding their ends, and giving each one spelling."""
