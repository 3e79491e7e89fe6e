"""Internal. A result folder: its lock, its immutable parts, and the publishing of its tables."""
