"""What content is, told by its bytes."""

from gleanery.udfs.faults import ItemError
from gleanery.udfs.item import Format, Kind


def format_of(content: bytes, kind: Kind) -> Format:
    """The format in which a job of this kind reads the content. Raises ItemError if it cannot."""
    if not content.strip():
        raise ItemError("empty", "It is empty.")
    if b"%PDF-" in content[:1024]:
        if kind is Kind.PAGES:
            raise ItemError("unsupported", "It is a PDF, not a web page.")
        return Format.PDF
    return Format.HTML
