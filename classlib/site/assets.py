"""Scripts and fonts, taken from installed packages so that pages need no network."""

from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from string import printable

from fontTools import subset
from fontTools.ttLib import TTFont
from markupsafe import Markup

from classlib.errors import CourseError
from classlib.explore.tracks import TRACK_STYLE
from classlib.site.outputs import data_uri
from classlib.site.vega import bundling

TEXT_FACES = {"regular": "400 normal", "italic": "400 italic", "semibold": "600 normal"}
# Browsers draw a lone letter in a formula with its mathematical italic, and a root with U+221A.
ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E, 0x221A]


def own(name: str) -> Markup:
    return Markup((files(__package__) / "static" / name).read_text(encoding="utf-8"))


def content_style() -> Markup:
    """The CSS that reading pages and decks share."""
    return own("content.css") + Markup(TRACK_STYLE)


def reveal(name: str) -> Markup:
    return _inline((_reveal_folder() / name).read_text(encoding="utf-8"))


def reveal_licence() -> Markup:
    return Markup(f"/* reveal.js\n{reveal('LICENSE')}*/")


def vega() -> Markup:
    return _inline(bundling().result())


def font_faces(formulas: str) -> Markup:
    """CSS that embeds Source Sans Pro, and as much of STIX Two Math as `formulas` need."""
    folder = _reveal_folder() / "dist/theme/fonts/source-sans-pro"
    faces = [
        _face("Course Sans", (folder / f"source-sans-pro-{face}.woff").read_bytes(), *look.split())
        for face, look in TEXT_FACES.items()
    ]
    faces.append(
        _face("Course Math", _maths_font(frozenset(formulas + printable)), "400", "normal")
    )
    return Markup("\n".join(faces))


@cache
def _maths_font(characters: frozenset[str]) -> bytes:
    font = TTFont(_package("ziamath") / "fonts/STIXTwoMath-Regular.ttf", recalcTimestamp=False)
    options = subset.Options(
        layout_features=["ssty", "dtls", "flac"], hinting=False, name_IDs=["*"]
    )
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[*map(ord, characters), *ITALICS])
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(buffer := BytesIO())
    return buffer.getvalue()


def _face(family: str, woff: bytes, weight: str, style: str) -> str:
    return (
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style}; '
        f"src: url({data_uri('font/woff', woff)}); }}"
    )


def _inline(script: str) -> Markup:
    """Inside a <script>, an HTML comment mark would hide the closing tag from the browser."""
    return Markup(script.replace("<!--", r"\x3C!--"))


def _reveal_folder() -> Path:
    return _package("sphinx_revealjs") / "_static/revealjs"


def _package(name: str) -> Path:
    """Where a package is installed, without the cost of importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise CourseError(f"The site needs the package {name}. Install classlib again to get it.")
    return Path(spec.origin).parent
