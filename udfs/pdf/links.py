"""The links of one PDF, by the default method or the paper's."""

from dataclasses import replace
from typing import Literal

import pypdfium2

from gleanery.udfs.limits import Limits
from gleanery.udfs.pdf.document import opened
from gleanery.udfs.urls.link import Findings, distinct
from gleanery.udfs.urls.text import links_in_text

Method = Literal["default", "paper"]


def pdf_links(content: bytes, method: Method = "default", identifiers: bool = False, limits: Limits = Limits()) -> Findings:
    with opened(content, limits):
        texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)]
    links = (replace(link, page=n) for n, text in enumerate(texts, 1) for link in links_in_text(text, identifiers))
    return Findings(distinct(links), len(texts))
