"""A site's wrappers once they are learnt: applying them, keeping them fit, and the file in which users edit them."""
