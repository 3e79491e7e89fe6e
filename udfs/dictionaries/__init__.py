"""Fetching and typing the known values of an attribute."""
