"""One paper, in whatever formats it comes: its links, and what is known about it."""
