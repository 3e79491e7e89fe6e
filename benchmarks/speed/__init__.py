"""Gleanery beside bare parsers on the same cores: `make bench`."""
