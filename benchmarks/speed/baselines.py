"""What Gleanery is held against, each as a program: `python -m benchmarks.speed.baselines NAME FOLDER`."""

import os
import re
import subprocess
import sys
from multiprocessing import Pool
from pathlib import Path

import pyarrow.parquet as pq
import pypdfium2
from lxml import etree

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

_URL = re.compile(r"(?:https?://|ftp://|www\.)[^\s<>\"]+")


def pdfium(folder: Path) -> None:
    with Pool(CORES) as pool:
        pool.map(_text_length, sorted(folder.rglob("*.pdf")), chunksize=1)


def pdftohtml(folder: Path) -> None:
    with Pool(CORES) as pool:
        pool.map(_urls_by_pdftohtml, sorted(folder.rglob("*.pdf")), chunksize=1)


def lxml(folder: Path) -> None:
    files = sorted(folder.rglob("*.parquet"))
    with Pool(CORES) as pool:
        groups = [(file, group) for file in files for group in range(pq.read_metadata(file).num_row_groups)]
        pool.starmap(_parse_row_group, groups, chunksize=1)


def spark(folder: Path) -> None:
    """One Python stage and one write, in a session with Spark's defaults."""
    from pyspark.sql import SparkSession  # the other baselines must not pay for it

    os.environ["PYSPARK_PYTHON"] = sys.executable
    session = SparkSession.Builder().master(f"local[{CORES}]").getOrCreate()
    session.range(10).mapInArrow(lambda batches: batches, "id long").write.mode("overwrite").parquet(str(folder))


def _text_length(file: Path) -> int:
    with pypdfium2.PdfDocument(file) as document:
        return sum(len(page.get_textpage().get_text_range()) for page in document)


def _urls_by_pdftohtml(file: Path) -> set[str]:
    converted = subprocess.run(["pdftohtml", "-xml", "-i", "-q", "-stdout", file], capture_output=True, check=True)
    root = etree.fromstring(converted.stdout, etree.XMLParser(recover=True, huge_tree=True))
    lines = ("".join(map(str, line.itertext())) for line in root.iter("text"))
    return {*_URL.findall("\n".join(lines)), *(link.get("href", "") for link in root.iter("a"))}


def _parse_row_group(file: Path, group: int) -> None:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    for content in pq.ParquetFile(file).read_row_group(group, ["content"], use_threads=False)["content"]:
        etree.fromstring(content.as_py(), parser)


if __name__ == "__main__":
    {each.__name__: each for each in (pdfium, pdftohtml, lxml, spark)}[sys.argv[1]](Path(sys.argv[2]))
