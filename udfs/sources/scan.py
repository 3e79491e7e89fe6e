"""The way in: a piece of any file to its entries, and the checks that come before a run."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from gleanery.udfs.faults import ItemError
from gleanery.udfs.item import Item
from gleanery.udfs.sources.addresses import check_patterns
from gleanery.udfs.sources.columns import check_renames
from gleanery.udfs.sources.labels import claim_of_name, without_extension
from gleanery.udfs.sources.parquet import corpus_entries, open_corpus
from gleanery.udfs.sources.pieces import Entry, Piece, Reading, refusal
from gleanery.udfs.sources.sniff import HEAD_BYTES, Packing, format_of, packing_of
from gleanery.udfs.sources.source import StoreFault, opened, read_whole


def scan(piece: Piece, reading: Reading, wanted: Collection[int] | None = None) -> Iterator[Entry]:
    name = without_extension(piece.name)
    try:
        with opened(piece.path) as source:
            head = source.read(0, HEAD_BYTES)
            if packing_of(head) is Packing.PARQUET:
                yield from corpus_entries(source, piece, reading, None if wanted is None else sorted(wanted))
            elif piece.start == 0:
                form = format_of(head, reading.kind, claim_of_name(piece.name))
                yield Entry(0, Item(piece.group, name, read_whole(source, reading.limits), form, piece.path))
    except ItemError as error:
        if piece.start == 0:
            yield Entry(0, refusal(piece.group, name, error))
    except StoreFault as fault:
        yield Entry(0, refusal(piece.group, name, ItemError("unreadable", str(fault))))


def check_reading(reading: Reading) -> None:
    check_patterns(reading)
    check_renames(reading)


def check_file(piece: Piece, reading: Reading) -> None:
    with suppress(ItemError, StoreFault), opened(piece.path) as source:
        if packing_of(source.read(0, HEAD_BYTES)) is Packing.PARQUET:
            open_corpus(source, piece, reading)
