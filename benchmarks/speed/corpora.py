"""The reference data repeated to size. Copies differ in their bytes, so that no cache answers for them."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

# The other sites have ten pages.
FULL_SITE_PAGES = 100
ROW_GROUP_PAGES = 200


class Page(NamedTuple):
    site: str
    page_id: str
    content: bytes


class Site(NamedTuple):
    file: Path
    concept: Path
    pages: int
    size: int  # inflated

    def repeated(self, pages: int, name: str | None = None) -> Iterator[Page]:
        """So many pages, under its own name or another."""
        endless = (
            Page(name or row["site"], f"{copy}-{row['page_id']}", row["content"] + f"<!-- {name} {copy} -->".encode())
            for copy in count()
            for batch in pq.ParquetFile(self.file).iter_batches(ROW_GROUP_PAGES)
            for row in batch.to_pylist()
        )
        return islice(endless, pages)


def full_sites(data: Path) -> list[Site]:
    """Those with the smallest pages first."""
    sites = []
    for file in data.glob("sites/*/pages/*.parquet"):
        described = pq.read_metadata(file)
        size = sum(described.row_group(group).total_byte_size for group in range(described.num_row_groups))
        sites.append(Site(file, file.parent.parent / "concept.toml", described.num_rows, size))
    return sorted((site for site in sites if site.pages > FULL_SITE_PAGES), key=lambda site: site.size / site.pages)


def write_papers(data: Path, folder: Path, documents: int | None = None, copies: int = 1) -> int:
    """Gives how many it wrote."""
    originals = sorted(data.glob("papers/docs/*/*.pdf"))
    if documents:
        originals = originals[:: len(originals) // documents][:documents]
    for original in originals:
        (folder / original.parent.name).mkdir(parents=True, exist_ok=True)
        for copy in range(copies):
            target = folder / original.parent.name / f"{original.stem}-{copy}.pdf"
            target.write_bytes(original.read_bytes() + f"\n% copy {copy}\n".encode())
    return len(originals) * copies


def write_parquet(folder: Path, files: Iterable[Iterable[Page]], group_pages: int = ROW_GROUP_PAGES) -> Path:
    folder.mkdir(parents=True)
    schema = pa.schema({"site": pa.string(), "page_id": pa.string(), "content": pa.binary()})
    for number, pages in enumerate(map(iter, files)):
        with pq.ParquetWriter(folder / f"{number}.parquet", schema, compression="zstd") as writer:
            while group := list(islice(pages, group_pages)):
                writer.write_table(pa.Table.from_pylist([page._asdict() for page in group], schema))
    return folder


def write_plain_sites(folder: Path, sites: int, pages: int) -> Path:
    """For counting Spark jobs, which do not depend on what a page holds. Gives the concept file, beside `pages`."""

    def page(site: int, number: int) -> Page:
        return Page(f"site{site}", str(number), f"<h1>Volume {number}</h1><p>Shelf {site}</p>".encode())

    write_parquet(folder / "pages", [(page(site, number) for site in range(sites) for number in range(pages))])
    (folder / "titles.txt").write_text("".join(f"Volume {number}\n" for number in range(0, pages, 2)))
    (folder / "concept.toml").write_text('concept = "book"\n[attributes.title]\nfiles = ["titles.txt"]\n')
    return folder / "concept.toml"


def write_warcs(folder: Path, files: Sequence[Iterable[Page]]) -> Path:
    """Gzipped by record."""
    folder.mkdir(parents=True)
    for number, pages in enumerate(files):
        with (folder / f"{number}.warc.gz").open("wb") as stream:
            writer = WARCWriter(stream, gzip=True)
            for page in pages:
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
                url = f"http://{page.site}.example/{page.page_id}"
                writer.write_record(
                    writer.create_warc_record(url, "response", BytesIO(page.content), http_headers=headers)
                )
    return folder
