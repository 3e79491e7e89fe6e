"""Made-up sites about music albums, each with one difficulty, and dictionaries that know a part of what they show."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

LABELS = {"title": (), "artist": ("performer",), "label": (), "genre": (), "released": ("release date",)}
GENRES = ["Folk", "Blues", "Ambient", "Techno", "Bossa Nova", "Bluegrass", "Reggae", "Grime", "Free Jazz", "Opera"]
SUBGENRES = ["Dub", "Delta Blues", "Drone", "Skiffle", "Acid Folk", "Minimal", "Ragga", "Operetta", "Hard Bop", "Folk"]
_SYLLABLES = "ba del mor ti san lu ke ron vi ga hol pe nor sa wen di tor mi cal fen".split()  # noqa: SIM905


@dataclass(frozen=True)
class Album:
    title: str
    artists: tuple[str, ...]
    label: str
    genres: tuple[str, ...]
    day: date

    @property
    def artist(self):
        return self.artists[0]

    @property
    def released(self):
        return f"{self.day.day} {self.day:%B %Y}"

    def shows(self, *names):
        everything = {
            "title": [self.title],
            "artist": list(self.artists),
            "label": [self.label],
            "genre": list(self.genres),
            "released": [self.released],
        }
        return {name: everything[name] for name in names or everything}


def word(rng):
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))).capitalize()


def album(rng):
    return Album(
        " ".join([*rng.choice([(), ("The",)]), *(word(rng) for _ in range(rng.randint(2, 3)))]),
        tuple(f"{word(rng)} {word(rng)}" for _ in range(rng.choice([1, 1, 1, 2, 3]))),
        f"{word(rng)} {rng.choice(['Records', 'Music', 'Sound'])}",
        tuple(rng.sample(GENRES, rng.randint(1, 3))),
        date(1970, 1, 1) + timedelta(rng.randrange(18_000)),
    )


CHART = [album(random.Random(f"chart {place}")) for place in range(30)]


def each(template, values, joint=""):
    return joint.join(template.format(value) for value in values)


def html(title, body):
    menu = each("<li><a href='#'>{}</a></li>", ["Home", *GENRES[:6], "Help"])
    return f"<html><head><title>{title}</title></head><body><ul class='menu'>{menu}</ul>{body}<p>© Us</p></body></html>"


def shifting_rows(a, rng, _):
    rows = [("Label", a.label), ("Released", a.released), ("Recorded", f"{a.day - timedelta(200):%d %B %Y}")]
    rows += [("Producer", f"{word(rng)} {word(rng)}"), ("Genre", ", ".join(a.genres))]
    absent = rng.random() < 0.2
    table = "".join(
        f"<tr><td>{name}</td><td>{value}</td></tr>" for name, value in rng.sample(rows[absent:], 5 - absent)
    )
    body = f"<h1>{a.title}</h1><ul class='who'>{each('<li>{}</li>', a.artists)}</ul><table>{table}</table>"
    return html(f"{a.title} | Rows", body), a.shows() | ({"label": []} if absent else {})


def best_sellers(a, rng, _):
    """Every album of the sidebar is in the dictionaries."""
    chart = "".join(f"<div class='hit'><a>{b.title}</a> by <a>{b.artist}</a></div>" for b in rng.sample(CHART, 5))
    pick = rng.choice(CHART)
    body = (
        f"<div class='side'><h3>Best sellers</h3>{chart}<p class='pick'><b>{pick.title}</b></p></div>"
        f"<div class='main'><h2>{a.title}</h2><p>by {each('<a>{}</a>', a.artists, ', ')}</p></div>"
    )
    return html(f"Shop: {a.title}", body), a.shows("title", "artist")


def generated_classes(a, rng, _):
    def div(text, name=""):
        return f"<div class='{name}css-{rng.getrandbits(28):x}' id='n{rng.getrandbits(28)}'>{text}</div>"

    facts = div(div("Label") + div(a.label)) + div(div("Release date") + div(a.released))
    chips = div(each("<span>{}</span>", a.genres), "Album_tags__3xK9a ")
    body = div("Sale!") * rng.randint(0, 2) + div(div(f"<h1>{a.title}</h1>") + chips + facts)
    return html(a.title, body), a.shows("title", "label", "genre", "released")


def parts_of_texts(a, rng, _):
    body = (
        f"<h1>{a.title} ({a.day.year})</h1><p class='line'>{rng.choice(['LP', 'CD'])} · {' / '.join(a.genres)}</p>"
        f"<p class='from'>Issued by {a.label}</p><span class='handle'>@{a.artist}</span>"
    )
    return html("Parts", body), a.shows("title", "genre", "label") | {
        "artist": [a.artist],
        "released": [str(a.day.year)],
    }


def inline_children(a, rng, _):
    first, *rest = a.title.split()
    given, family = a.artist.split()
    title = f"<em>{first}</em> {' '.join(rest)}" if rng.random() < 0.5 else a.title
    body = f"<h1>{title}</h1><p class='by'><span>{given}</span> <b>{family}</b></p>"
    return html(a.title, body), a.shows("title") | {"artist": [a.artist]}


def other_spellings(a, rng, _):
    names = [", ".join(name.split()[::-1]).replace("e", "é") for name in a.artists]
    body = f"<h1>{a.title.upper()}</h1><div>{each('<i>{}</i>', names, '; ')}</div><p>{a.day:%b. %d, %Y}</p>"
    return html("Katalog", body), {"title": [a.title.upper()], "artist": names, "released": [f"{a.day:%b. %d, %Y}"]}


def plural_captions(a, rng, _):
    def field(name, values):
        return f"<b>{name}{'s' * (len(values) > 1)}:</b> {each('<a>{}</a>', values, ', ')}<br>"

    fields = [field("Artist", a.artists), field("Genre", a.genres), field("Style", rng.sample(SUBGENRES, 3))]
    body = f"<h1>{a.title}</h1><div>{''.join(rng.sample(fields, 3))}</div>"
    return html(a.title, body), a.shows("title", "artist", "genre")


def no_hits(a, rng, _):
    body = f"<h1>{a.title}</h1><dl><dt>Label</dt><dd>{a.label}</dd><dt>Released</dt><dd>{a.released}</dd></dl>"
    return html(a.title, f"{body}<p>Label this album to find it again</p>"), a.shows("title", "label", "released")


def two_templates(a, rng, number):
    if number % 3:
        body = f"<div id='old'><h2>{a.title}</h2><p><b>Label:</b> {a.label}</p></div>"
    else:
        body = f"<main><h1 class='name'>{a.title}</h1><span class='imprint'>{a.label}</span></main>"
    return html(a.title, body), a.shows("title", "label")


def mostly_listings(a, rng, number):
    """One page in twenty is about an album."""
    if number % 20 == 0:
        body = f"<h1>{a.title}</h1><p class='a'>{a.artist}</p><p><b>Label:</b> {a.label}</p>"
        return html(a.title, body), a.shows("title", "label") | {"artist": [a.artist]}
    if number % 20 < 4:
        return html("Not found", "<h1>Not found</h1><p>Sorry.</p>"), {}
    shown = [rng.choice([album(rng), rng.choice(CHART)]) for _ in range(10)]
    cards = "".join(f"<div class='card'><h3><a>{b.title}</a></h3><p class='a'>{b.artist}</p></div>" for b in shown)
    return html(f"Browse {word(rng)}", f"<h1>Browse {word(rng)}</h1>{cards}"), {}


def column_headings(a, rng, _):
    cells = rng.sample([("Label", a.label), ("Released", a.released), ("Length", f"{rng.randint(30, 70)} min")], 3)
    names, values = zip(*cells, strict=True)
    body = (
        f"<h1>{a.title}</h1><table><tr>{each('<th>{}</th>', names)}</tr><tr>{each('<td>{}</td>', values)}</tr></table>"
    )
    return html(a.title, body), a.shows("title", "label", "released")


def subtitles(a, rng, _):
    """The dictionary has the titles without their subtitles."""
    a = (
        replace(a, title=f"{a.title}: {' '.join(word(rng) for _ in range(rng.randint(1, 14)))}")
        if rng.random() < 0.5
        else a
    )
    return html(f"{a.title} - Discs", f"<h1>{a.title}</h1><p><b>Label:</b> {a.label}</p>"), a.shows("title", "label")


def roles_in_a_list(a, rng, _):
    people = "".join(f"<li><a>{name}</a> <small>({rng.choice(['voice', 'bass'])})</small></li>" for name in a.artists)
    reviews = "".join(f"<div class='review'><a>{word(rng)} {word(rng)}</a><p>Fine.</p></div>" for _ in range(3))
    body = f"<h1>{a.title}</h1><ul>{people}</ul><h3>About the artist</h3><h4>{a.artist}</h4>{reviews}"
    return html(f"{a.title} by {a.artist}", body), a.shows("title", "artist")


def bot_wall(*_):
    return "<p>Access denied</p>", {}


def another_concept(a, rng, _):
    body = f"<h1>{word(rng)} {word(rng)}</h1><p><b>Coach:</b> {word(rng)} {word(rng)}</p><p>{rng.randint(1, 99)}</p>"
    return html("Club", body), {}


@dataclass(frozen=True)
class Site:
    template: Callable
    pages: int = 12
    known: float = 0.35  # the share of its albums that the dictionaries have


SITES = {
    site.template.__name__: site
    for site in (
        *map(Site, (shifting_rows, generated_classes, parts_of_texts, inline_children, other_spellings)),
        *map(Site, (plural_captions, two_templates, column_headings, subtitles, roles_in_a_list, bot_wall)),
        Site(best_sellers, 20, 0.15),
        Site(no_hits, known=0),
        Site(another_concept, known=0),
        Site(mostly_listings, 300),
    )
}


def make(seed=0):
    """The pages as (site, id, content, values by attribute), and the dictionaries by attribute."""
    rng = random.Random(seed)
    pages, known = [], [*CHART, *(album(rng) for _ in range(200))]
    for name, site in SITES.items():
        albums = [album(rng) for _ in range(site.pages)]
        known += rng.sample(albums, round(site.known * site.pages))
        pages += [(name, f"{number:03}", *site.template(a, rng, number)) for number, a in enumerate(albums)]
    return pages, {
        "title": {a.title for a in known},
        "artist": {a.artist for a in known},
        "label": {a.label for a in known},
        "genre": {*GENRES[:7], *SUBGENRES[:4], "Polka", "Fado"},
        "released": {a.day.isoformat() for a in known},
    }
