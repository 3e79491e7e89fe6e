"""Small pages, papers and archives. WARCs are written by warcio, tars and zips by the standard library."""

import gzip
import io
import random
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
from warcio.warcwriter import WARCWriter

MAY_DAY = "2024-05-01T12:00:00Z"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def page(title, size=0):
    """`size` adds that many bytes of text, which pack about two to one."""
    return f"<!doctype html><html><body><h1>{title}</h1>{noise(size // 2, str(title)).hex()}</body></html>".encode()


def pdf(title, size=0):
    """Enough to be told as a PDF, but not to be opened."""
    return f"%PDF-1.4\n% {title}\n".encode() + noise(size, str(title)) + b"\n%%EOF\n"


def jats(body=""):
    return f'<?xml version="1.0"?><article><front><article-meta/></front><body>{body}</body></article>'.encode()


def latex(body=""):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n".encode()


def gz(content, level=6):
    return gzip.compress(content, level, mtime=0)


def http(body, *fields, status="200 OK", media_type="text/html"):
    head = [f"HTTP/1.1 {status}", *([f"Content-Type: {media_type}"] if media_type else []), *fields]
    return "\r\n".join([*head, "", ""]).encode() + body


def chunked(body, size=7):
    chunks = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])


def record(url, block, record_type="response", date=MAY_DAY, media_type="", **fields):
    """One WARC record, not compressed. `WARC_Truncated="time"` adds the field WARC-Truncated."""
    fields = {name.replace("_", "-"): value for name, value in fields.items()}
    fields |= {"WARC-Date": date, "WARC-Record-ID": "<urn:uuid:00000000-0000-4000-8000-000000000000>"}
    stream = io.BytesIO()
    writer = WARCWriter(stream, gzip=False)
    writer.write_record(writer.create_warc_record(url, record_type, io.BytesIO(block), len(block), media_type, fields))
    return stream.getvalue()


def arc_record(url, block):
    return f"{url} 192.0.2.1 20050301120000 text/html {len(block)}\n".encode() + block + b"\n"


ARC_HEAD = arc_record("filedesc://crawl.arc", b"1 0 Crawler\nURL IP-address Archive-date Content-type Archive-length\n")


def by_record(records):
    return b"".join(map(gz, records))


def tar(members, form=tarfile.PAX_FORMAT):
    """A member is a name with its content, or with the attributes of a header that has none."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=form) as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            for attribute, value in (content if isinstance(content, dict) else {"size": len(content)}).items():
                setattr(header, attribute, value)
            archive.addfile(header, None if isinstance(content, dict) else io.BytesIO(content))
    return stream.getvalue()


class _Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError("a pipe cannot seek")


def zipped(members, method=zipfile.ZIP_DEFLATED, piped=False, zip64=False):
    """A zip that is `piped` states each member's size after its data."""
    stream = _Pipe() if piped else io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            header = zipfile.ZipInfo(name)
            header.compress_type = method
            with archive.open(header, "w", force_zip64=zip64) as member:
                member.write(content)
    return stream.getvalue()


def wacz(records):
    members = {"archive/data.warc.gz": by_record(records), "datapackage.json": b'{"profile": "data-package"}'}
    return zipped(members, zipfile.ZIP_STORED)


def parquet(columns, **options):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream, **options)
    return stream.getvalue()


def containers(pages):
    """The same pages, by their names, in every kind of container, by its file's name."""
    files = {f"{name}.html": content for name, content in pages.items()}
    records = [record(f"http://shop.example/{name}", http(content)) for name, content in pages.items()]
    arc = [ARC_HEAD, *(arc_record(f"http://shop.example/{name}", http(content)) for name, content in pages.items())]
    rows = {"site": ["shop"] * len(pages), "page_id": list(pages), "content": list(pages.values())}
    return {
        "plain.warc": b"".join(records),
        "by-record.warc.gz": by_record(records),
        "whole.warc.gz": gz(b"".join(records)),
        "plain.arc": b"".join(arc),
        "by-record.arc.gz": by_record(arc),
        "crawl.wacz": wacz(records),
        "plain.tar": tar(files),
        "whole.tar.gz": gz(tar(files)),
        "by-member.tar": tar({f"{name}.gz": gz(content) for name, content in files.items()}),
        "deflated.zip": zipped(files),
        "stored.zip": zipped(files, zipfile.ZIP_STORED),
        "piped.zip": zipped(files, piped=True),
        "piped-stored.zip": zipped(files, zipfile.ZIP_STORED, piped=True),
        "zip64.zip": zipped(files, zip64=True),
        "zip-in.tar.gz": gz(tar({"inner.zip": zipped(files, piped=True)})),
        "tar-in.zip": zipped({"inner.tar.gz": gz(tar(files))}),
        "warc-in.tar": tar({"inner.warc.gz": by_record(records)}),
        "rows.parquet": parquet(rows, row_group_size=2),
    }


def lay_out(folder, files):
    """Write files, by their paths below the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
