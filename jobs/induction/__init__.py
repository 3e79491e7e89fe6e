"""The default method of wrapper induction."""
