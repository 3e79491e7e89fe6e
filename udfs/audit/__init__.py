"""Whether a URL still answers, and whether an archive holds it."""
