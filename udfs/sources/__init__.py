"""From files of any kind to items."""
