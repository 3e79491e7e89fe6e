"""What one item may cost. Each default lies well above real use."""

from dataclasses import dataclass

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Limits:
    # A scanned thesis reaches about 200 MB.
    item_bytes: int = 512 * MEGABYTE
    # Inflated to packed size. Templated HTML packs about 30 to 1, a zip bomb about 1,000 to 1.
    expansion: int = 200
    # Archives within archives. A WACZ of gzipped WARCs, or arXiv's tar of gzipped tars, needs two or three.
    nesting: int = 4
    # Whole proceedings in one PDF reach a few thousand pages.
    pages: int = 20_000
    # At some hundred pages a second, the longest PDF allowed is read in this time.
    seconds: float = 300.0
    # What parsing may allocate. A parsed tree takes about ten times the size of its page.
    memory_bytes: int = 2048 * MEGABYTE
