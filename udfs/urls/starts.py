"""Where in a text a URL may begin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gleanery.udfs.urls.hosts import IPV4, PLAIN_SUFFIXES, is_whole_host
from gleanery.udfs.urls.link import Repair


class Start(NamedTuple):
    begin: int
    body: int  # where the text goes on after what `prefix` stands for
    prefix: str
    repair: Repair | None = None
    bare: bool = False  # nothing but its shape says that it is a URL


_MAX_HOST_LENGTH = 253

_GAP = r"[ \r\n\u00ad\u200b-\u200d\u2060\ufeff\ufffe]{0,4}"
_BREAK = r"[ ]?\r?\n"
_SLASH = rf"{_GAP}[/⁄∕]"
_AFTER_SCHEME = rf"{_GAP}(?:[:：](?:{_SLASH}){{0,3}}|;?{_SLASH}{_SLASH})"
_HTTP = rf"(?<=[hH]){_GAP}[tT]{_GAP}[tT]{_GAP}[pP](?P<secure>{_GAP}[sS])?{_AFTER_SCHEME}"
_FTP = rf"(?<=[fF])(?<![a-zA-Z].)(?P<ftp>tp|TP){_AFTER_SCHEME}"
_WWW = rf"(?<=[wW])(?P<www>{_GAP}[wW]{_GAP}[wW]\d?{_GAP}\.)"
_SUFFIX_AND_PATH = rf"(?<=\.)(?:{_BREAK})?(?P<suffix>[^\W\d_]{{2,24}}|\d{{1,3}})(?::\d{{2,5}})?(?:{_BREAK})?/"
_DOI = rf"(?<=[dD])(?<![a-zA-Z].)(?P<doi>oi|OI){_GAP}:?{_GAP}(?=10\.)"
_ARXIV = rf"(?<=[aA])(?P<arxiv>r[xX]iv|RXIV){_GAP}:{_GAP}(?=\d{{4}}\.|[a-z-]{{2,16}}(?:\.[A-Z]{{2}})?/)"
# Each begins with one class of letters, which lets the engine skip all others without trying the branches.
_URL_START = re.compile(rf"[hHfFwW.](?=[tTwW]|\W|(?<=\.))(?:{_HTTP}|{_FTP}|{_WWW}|{_SUFFIX_AND_PATH})")
_ANY_START = re.compile(rf"[hHfFwW.dDaA](?:{_HTTP}|{_FTP}|{_WWW}|{_SUFFIX_AND_PATH}|{_DOI}|{_ARXIV})")

_HOST_BACKWARDS = re.compile(r"(?:[^\W_]|[.\ufffe-])*[^\W_]")
_INSIDE_SOMETHING_ELSE = ("@", "/", "\\", "_")


def find_starts(text: str, identifiers: bool) -> Iterator[Start]:
    for match in (_ANY_START if identifiers else _URL_START).finditer(text):
        begin, end = match.span()
        if match.lastgroup == "www":
            if _www_stands_alone(text, begin):
                yield Start(begin, begin, "http://", Repair.SCHEME)
        elif match.lastgroup == "suffix":
            if (host := _host_before(text, begin)) is not None:
                yield Start(host, host, "http://", Repair.SCHEME, bare=True)
        elif match.lastgroup == "doi":
            yield Start(begin, end, "https://doi.org/", Repair.IDENTIFIER)
        elif match.lastgroup == "arxiv":
            yield Start(begin, end, "https://arxiv.org/abs/", Repair.IDENTIFIER)
        else:
            prefix = "ftp://" if match["ftp"] else "https://" if match["secure"] else "http://"
            yield Start(begin, end, prefix, _scheme_repair(match[0], prefix))


def _scheme_repair(printed: str, scheme: str) -> Repair | None:
    if printed.lower() == scheme:
        return None
    if "\n" in printed:
        return Repair.LINE_BREAK
    return Repair.SPACE if " " in printed else Repair.SCHEME


def _www_stands_alone(text: str, begin: int) -> bool:
    """Not part of a word, an e-mail address or a URL of another scheme. A footnote mark may be glued to it."""
    before = text[max(begin - 3, 0) : begin]
    return not re.search(r"(?:[a-zA-Z]{2}|@|\w://?|://)\Z", before)


def _host_before(text: str, dot: int) -> int | None:
    backwards = _HOST_BACKWARDS.match(text[max(dot - _MAX_HOST_LENGTH, 0) : dot][::-1])
    if not backwards or backwards[0].startswith("."):
        return None
    begin = dot - len(backwards[0].partition("..")[0])
    return None if text.endswith(_INSIDE_SOMETHING_ELSE, 0, begin) else begin


# Real suffixes that in papers nearly always end the name of a file.
_FILE_SUFFIXES = frozenset({"py", "md", "sh", "so", "ps", "zip", "mov", "java", "pm", "mk", "ml", "tf", "map", "data"})
_BARE = re.compile(r"http://(?P<host>[^/:]+)(?::\d+)?/(?P<path>.*)")
_FILE_NAME = re.compile(r"[\w-]+\.[a-z]{1,3}")
_SHORT_LINK_CODE = re.compile(r"(?=.*[A-Za-z])(?=.*[A-Z\d])\w{5,}")


def is_bare_url(url: str) -> bool:
    """Whether `host/path`, printed with no scheme and no `www.`, is a URL rather than files, units, code or prose."""
    if not (parts := _BARE.fullmatch(url)) or not is_whole_host(parts["host"]):
        return False
    host, path = parts["host"], parts["path"]
    if re.fullmatch(IPV4, host):
        return path[:1].isalpha()  # and not a network, such as 192.0.2.0/24
    *names, suffix = host.split(".")
    if suffix in PLAIN_SUFFIXES:
        return len(names[-1]) > 1 or len(path) > 2
    if not suffix.islower() and suffix.isascii():  # two sentences run together, or a product such as ASP.NET
        return False
    if names[-1].isdigit() or len(path) < 2:
        return False
    if len(names) > 1 and len(names[0]) > 1 and suffix not in _FILE_SUFFIXES:
        return True
    if len(names[-1]) < 3:  # units, such as mg.ml/min, unless a shortener's code follows
        return bool(_SHORT_LINK_CODE.fullmatch(path))
    if suffix in _FILE_SUFFIXES:
        return len(names) > 1 and names[-1] in ("com", "org", "edu", "gov")
    return not (_FILE_NAME.fullmatch(path) and not path.endswith((".pdf", ".htm", ".php")))
