"""Setting a paper with LibreOffice Writer, which breaks a long URL wherever its line is full."""

import subprocess
from collections.abc import Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape, quoteattr

from benchmarks.typeset.papers import Cited, Footnote, Paper, Passage

URL_STYLES = ("linked", "blue", "plain")

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in (("office", "office"), ("style", "style"), ("text", "text"), ("fo", "xsl-fo-compatible"))
)
_DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.2"
  office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles>
 <style:default-style style:family="paragraph">
  <style:text-properties fo:font-family="{font}" fo:font-size="10pt"/></style:default-style>
 <style:style style:name="Body" style:family="paragraph">
  <style:paragraph-properties fo:text-align="{align}" fo:text-indent="5mm" fo:line-height="{spacing}%"/></style:style>
 <style:style style:name="Entry" style:family="paragraph"><style:paragraph-properties fo:text-align="{align}"
  fo:margin-left="7mm" fo:text-indent="-7mm" fo:line-height="{spacing}%"/></style:style>
 <style:style style:name="Small" style:family="paragraph"><style:text-properties fo:font-size="8pt"/></style:style>
 <style:style style:name="Blue" style:family="text">
  <style:text-properties fo:color="#0000ee" style:text-underline-style="solid"/></style:style>
</office:styles>
<office:automatic-styles><style:page-layout style:name="Sheet">
 <style:page-layout-properties fo:page-width="210mm" fo:page-height="{height}mm" fo:margin="{margin}mm">
  <style:columns fo:column-count="{columns}" fo:column-gap="7mm"/></style:page-layout-properties>
 <style:header-style><style:header-footer-properties fo:margin-bottom="4mm"/></style:header-style>
 <style:footer-style><style:header-footer-properties fo:margin-top="4mm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Sheet">
 <style:header><text:p>{home}</text:p></style:header>
 <style:footer><text:p><text:page-number text:select-page="current"/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>
"""


def office_source(paper: Paper, url_style: str, columns: int, rng: Random) -> str:
    numbered = rng.random() < 0.5
    entries = ([f"{n}. " if numbered else "", *entry] for n, entry in enumerate(paper.references, 1))
    paragraphs = [_paragraph(each, "Body", url_style) for each in paper.paragraphs]
    return _DOCUMENT.format(
        namespaces=_NAMESPACES,
        font=rng.choice(("DejaVu Serif", "DejaVu Sans")),
        align=rng.choice(("justify", "start")),
        spacing=rng.choice((100, 100, 150, 200)),
        height=rng.randint(200, 297),
        margin=rng.randint(15, 30),
        columns=columns,
        home=paper.home,
        body="".join([*paragraphs, *(_paragraph(entry, "Entry", url_style) for entry in entries)]),
    )


def set_with_office(sources: Mapping[str, str], out: Path) -> None:
    """Writes `NAME.pdf` for each source, all in one start of the program."""
    with TemporaryDirectory() as folder:
        for name, source in sources.items():
            Path(folder, f"{name}.fodt").write_text(source, encoding="utf-8")
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(out.resolve())]
        subprocess.run([*command, *(f"{name}.fodt" for name in sources)], cwd=folder, check=True, capture_output=True)


def _paragraph(passage: Passage, style: str, url_style: str) -> str:
    return f'<text:p text:style-name="{style}">{"".join(_piece(piece, url_style) for piece in passage)}</text:p>'


def _piece(piece: str | Cited | Footnote, url_style: str) -> str:
    if isinstance(piece, str):
        return escape(piece)
    if isinstance(piece, Footnote):
        note = _paragraph([" ", *piece.pieces], "Small", url_style)
        return f'<text:note text:note-class="footnote"><text:note-body>{note}</text:note-body></text:note>'
    if url_style == "plain":
        return escape(piece.url)
    blue = f'<text:span text:style-name="Blue">{escape(piece.url)}</text:span>'
    target = quoteattr(piece.url if "://" in piece.url else f"http://{piece.url}")
    return f'<text:a xlink:type="simple" xlink:href={target}>{blue}</text:a>' if url_style == "linked" else blue
