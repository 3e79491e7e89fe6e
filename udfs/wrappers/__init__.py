"""Extraction rules: what they are, and how a site's pages suggest them."""
