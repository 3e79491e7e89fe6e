"""The links of one PDF, by the default method or the paper's."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Literal

from gleanery.udfs.faults import ItemError
from gleanery.udfs.limits import Limits
from gleanery.udfs.pdf.default import default_links
from gleanery.udfs.pdf.document import opened
from gleanery.udfs.pdf.paper import paper_links
from gleanery.udfs.pdf.sheets import PdfSheet, Sheets
from gleanery.udfs.pdf.text_layer import document_layer, page_layer
from gleanery.udfs.urls.link import Findings, TextLayer, distinct

Method = Literal["default", "paper"]

_DEFAULT_LIMITS = Limits()


def pdf_links(
    content: bytes,
    method: Method = "default",
    identifiers: bool = False,
    limits: Limits = _DEFAULT_LIMITS,
    *,
    repairs: bool = True,
) -> Findings:
    """Raises `ItemError` if no page can be read. `repairs=False` leaves out the second step of the paper's method."""
    layers: Counter[TextLayer | None] = Counter()

    def judged(sheets: Sheets) -> Iterator[PdfSheet]:
        for sheet in sheets:
            layers[page_layer(sheet.page)] += 1
            yield sheet

    with opened(content, limits) as document, closing(Sheets(document)) as sheets:
        if method == "paper":
            links = distinct(paper_links(judged(sheets), identifiers, repairs))
        else:
            links = distinct(default_links(judged(sheets), identifiers))
    if not layers:
        raise ItemError("corrupt", "The PDF is damaged: it has no page that can be opened.")
    return Findings(links, sheets.count, document_layer(layers), tuple(sheets.failed))
