"""An archive that holds one paper in many files, as arXiv and PubMed Central ship them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from posixpath import basename, dirname, join, normpath

from gleanery.udfs.item import Format, Item
from gleanery.udfs.limits import MEGABYTE, Limits
from gleanery.udfs.sources.labels import Claim, claim_of_name, without_extension
from gleanery.udfs.sources.pieces import Refusal
from gleanery.udfs.sources.span import Placed

# An archive with more than this is a collection, unless its name says otherwise, and is passed on as it is read.
MOST_PACKAGE_BYTES = 32 * MEGABYTE
MOST_PACKAGE_FILES = 5000
# Figures may come before the first LaTeX file, but not more than this.
MOST_NAMES_SEEN = 300
# TeX itself stops at 15 open files.
MOST_INPUT_DEPTH = 15

_ARXIV = re.compile(r"(?:arXiv-)?(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\d{7})(?:v\d+)?")
_PUBMED = re.compile(r"PMC\d+(?:\.\d+)?")
_COMMENT = rb"(?<!\\)%[^\n]*"
_MAIN = re.compile(rb"^[ \t]*+\\document(?:class|style)\b", re.MULTILINE)
_FILE_NAME = rb"(?:\s*\{(?P<braced>[^{}]{1,300})\}|[ \t]+(?P<bare>[\w./-]{1,300}))"
_INPUT = re.compile(
    rb"%b|\\(?:input|include|subfile)%b|(?P<references>\\bibliography\{[^{}]{0,1000}\})" % (_COMMENT, _FILE_NAME)
)
_FIGURE = re.compile(rb"\\includegraphics\*?\s*(?:\[[^\[\]]{0,300}\]\s*)?\{([^{}]{1,300})\}")

_Found = Item | Refusal


def is_reference_list(name: str) -> bool:
    """BibTeX's output: part of a paper in a package, and a by-file anywhere else."""
    return name.endswith(".bbl")


def may_be_package(archive_id: str, size: int | None, names: Iterable[str]) -> bool:
    """Whether an archive that could be read in pieces must be read whole. `names` are its members'."""
    if size is None or size > MOST_PACKAGE_BYTES:
        return False
    return _is_named_as_paper(archive_id) or Claim.LATEX in map(claim_of_name, islice(names, MOST_NAMES_SEEN))


def _is_named_as_paper(archive_id: str) -> bool:
    return any(pattern.fullmatch(basename(archive_id)) for pattern in (_ARXIV, _PUBMED))


def as_papers(files: Iterator[Placed], archive_id: str, limits: Limits) -> Iterator[Placed]:
    """The files of an archive, with the parts of one paper made into one item."""
    room = limits.item_bytes if _is_named_as_paper(archive_id) else MOST_PACKAGE_BYTES
    held: list[Placed] = []
    for placed in files:
        held.append(placed)
        room -= len(placed.found.content) if isinstance(placed.found, Item) else 0
        if room < 0 or len(held) > MOST_PACKAGE_FILES:
            break
    else:
        papers = _one_paper([each.found for each in held], archive_id)
        # All of the archive must be read again to make any of them.
        held = [each._replace(found=paper, offset=held[-1].offset) for each, paper in zip(held, papers, strict=True)]
    for placed in chain(held, files):
        stray = isinstance(placed.found, Item) and is_reference_list(placed.found.id)
        yield placed._replace(found=_part(placed.found)) if stray else placed


def _one_paper(files: list[_Found], archive_id: str) -> list[_Found]:
    if _PUBMED.fullmatch(basename(archive_id)):
        return _pubmed_paper(files)
    sources = {each.id: each.content for each in files if isinstance(each, Item) and each.format is Format.LATEX}
    mains = [name for name, content in sources.items() if _MAIN.search(content)]
    arxiv = _ARXIV.fullmatch(basename(archive_id))
    if arxiv and not mains:  # plain TeX has no preamble to tell by
        mains = [name for name in sources if not is_reference_list(name)]
    if not mains or (len(mains) > 1 and not arxiv):
        return files
    # Beside the paper may lie a template's sample, a cover letter or a drawing: all shorter.
    main = max(mains, key=lambda name: len(_spliced(name, dict(sources))))
    own_size = len(sources[main])
    content = _spliced(main, sources)
    # A paper made of several members is none of them, and everyone's main file is `main`.
    paper_id = archive_id if arxiv or len(content) > own_size else main
    figures = {basename(without_extension(name.decode(errors="replace"))) for name in _FIGURE.findall(content)}

    def settled(each: _Found) -> _Found:
        if isinstance(each, Refusal):
            return _part(each) if arxiv and each.kind in ("empty", "mislabelled") else each
        if each.format is Format.LATEX and each.id == main:
            return replace(each, id=paper_id, content=content)
        used = (
            each.id not in sources if each.format is Format.LATEX else basename(each.id) in figures and each.id != main
        )
        return _part(each) if arxiv or used else each

    return [settled(each) for each in files]


def _spliced(main: str, unused: dict[str, bytes]) -> bytes:
    """The main file with the files that it reads in their places. Each is taken out of `unused`, so it comes once."""

    def text_of(name: str, depth: int) -> bytes:
        def inserted(command: re.Match[bytes]) -> bytes:
            target = _target(command, main, unused)
            return b"\n%b\n" % text_of(target, depth + 1) if target and depth < MOST_INPUT_DEPTH else command[0]

        return _INPUT.sub(inserted, unused.pop(name))

    content = text_of(main, 0)
    # biblatex reads its list with no command that names it.
    before, end, after = content.rpartition(b"\\end{document}")
    references = unused.pop(f"{main}.bbl", b"")
    return before + references + end + after if end else content + references


def _target(command: re.Match[bytes], main: str, sources: Mapping[str, bytes]) -> str | None:
    if command["references"]:
        name = f"{main}.bbl"
    elif written := command["braced"] or command["bare"]:
        name = without_extension(normpath(join(dirname(main), written.decode(errors="replace").strip())))
    else:
        return None
    return name if name in sources else None


def _pubmed_paper(files: list[_Found]) -> list[_Found]:
    """The article's XML and PDF share the XML's id. Other files are supplements."""
    items = [each for each in files if isinstance(each, Item)]
    articles = [each for each in items if each.format is Format.XML]
    if len(articles) != 1:
        return files
    article = articles[0]
    pdfs = [each for each in items if each.format is Format.PDF]
    # The XML names its supplements, so the PDF that it does not name is the article.
    unnamed = [each for each in pdfs if f"{basename(each.id)}.pdf".encode() not in article.content]
    own = [each for each in pdfs if each.id == article.id] or unnamed or pdfs
    if len(own) > 1:
        return files
    return [
        each if isinstance(each, Refusal) else replace(each, id=article.id) if each in (article, *own) else _part(each)
        for each in files
    ]


def _part(file: _Found) -> Refusal:
    return Refusal(file.group, file.id, False, "part_of_paper", "It is a chapter, figure or supplement of a paper.")
