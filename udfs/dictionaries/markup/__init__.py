"""The schema.org values that pages carry about themselves."""
