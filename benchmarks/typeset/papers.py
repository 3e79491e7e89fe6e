"""A made-up paper, before any typesetter sees it: prose, footnotes and references that cite URLs."""

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple


class Cited(NamedTuple):
    url: str


class Footnote(NamedTuple):
    pieces: "Passage"


Passage = list[str | Cited | Footnote]


class Paper(NamedTuple):
    home: str  # the journal's address, for the running head
    paragraphs: list[Passage]
    references: list[Passage]
    urls: list[str]


_PARAGRAPHS = 12
_REFERENCES = 24

# Several begin as a URL might go on, or hold what looks like one.
_PROSE = (
    "The samples were collected over three seasons and stored at low temperature until analysis.",
    "We compare both methods on the same population, and report the median of five runs.",
    "Table 2 gives a summary of the estimates for each region.",
    "Measurements below the limit of detection were left out of the model.",
    "Input/output costs dominate whenever the network is slow and/or shared.",
    "2019 was the first year in which every station reported.",
    "mRNA levels were measured in 0.5 mg/ml of buffer, i.e. at half the usual strength.",
    "Running setup.py writes the file results.csv into the folder build/out.",
    "Well-known limits of this design are discussed in Section 4.1.",
    "Requests for the software can be sent to curator@example.org at any time.",
    "R2 rose from 0.61 to 0.74 when water and soil were treated apart.",
    "However, the training of observers differed between the two surveys.",
)
_IN_TEXT = (
    "The code is available at @.",
    "All records were taken from the public catalogue (@) in the spring.",
    "See @ for the complete list of stations.",
    "Reads were aligned with the default settings (version 2.1, @).",
    "The archive at @ holds every release since the first.",
    "Mirrors include @, @ and several others.",
    "A viewer (@; accessed 3 May 2020) shows each site on a map.",
    "We used the service [@] without changes.",
    "Our data can be found at @",
)
_IN_FOOTNOTE = ("@", "@", "@.", "See @ for details.", "Available from the maintainers of the collection at @.")
_IN_REFERENCE = (
    "@",
    "@.",
    "URL @.",
    "Available from: @ [cited 2021 Mar 4].",
    "Available online: @ (accessed on 12 June 2019).",
    "@, 2008.",
    "@. Accessed 5 Jan 2017.",
    "Retrieved from @",
    "<@>.",
    "[Online]. Available: @",
    "@ Last visited 2012-03-09.",
)
_AUTHORS = ("Abara, N.", "van Dalen, P. and Ito, K.", "WHO", "de Souza, M.", "Lindqvist E, Okoro C", "O'Neil, T.")
_TITLES = ("Notes on rivers", "A survey of open tools for the study of soil", "Annual report", "Counting birds by ear")


def made_up_paper(rng: Random, next_url: Callable[[Random], str]) -> Paper:
    urls = ["www.fieldnotes-journal.example.org/letters/"]

    def filled(template: str) -> Iterator[str | Cited]:
        for piece in re.split("(@)", template):
            if piece == "@":
                urls.append(next_url(rng))
            yield Cited(urls[-1]) if piece == "@" else piece

    def paragraph() -> Passage:
        opening, middle, closing = (" ".join(rng.sample(_PROSE, rng.randint(1, 3))) for _ in range(3))
        note = [Footnote([*filled(rng.choice(_IN_FOOTNOTE))])] if rng.random() < 0.7 else []
        cited = rng.choice(_IN_TEXT)
        ending = [f" {closing}"] if cited.endswith(".") else []
        return [opening, *note, f" {middle} ", *filled(cited), *ending]

    def reference() -> Passage:
        return [f"{rng.choice(_AUTHORS)} {rng.choice(_TITLES)}. ", *filled(rng.choice(_IN_REFERENCE))]

    paragraphs = [paragraph() for _ in range(_PARAGRAPHS)]
    return Paper(urls[0], paragraphs, [reference() for _ in range(_REFERENCES)], urls)
