"""Concept files: the attributes to extract, and where known values of each come from."""
