"""The page as one file, which may run its own script and no other."""

import base64
import hashlib
import json
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from classlib.marking.session import MarkingSession
from classlib.marking.state import Json
from classlib.pages.templates import environment
from classlib.site import assets

# In the order in which they depend on one another.
_SCRIPTS = ("dom", "saving", "marks", "rubric", "card", "lists", "main")
# Greek, arrows and operators, and the bold, script and double-struck letters.
_MATHS = [(0xA1, 0xFF), (0x2C6, 0x3F6), (0x2016, 0x2300), (0x27E8, 0x2800), (0x1D400, 0x1D56C)]


def render_page(session: MarkingSession, share: Json | None = None) -> str:
    """The served page, or with a marker's `share` the one that needs no server."""
    script = "\n".join(['"use strict";', *(_static(f"{name}.js") for name in _SCRIPTS)])
    hashed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{hashed}'; style-src 'unsafe-inline'; "
        "img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
    )
    settings = {"assignment": session.name, "identity": session.identity, "share": share}
    template = environment(__package__, "static").get_template("page.html")
    return template.render(
        assignment=session.name,
        policy=policy if share else f"{policy}; connect-src 'self'",
        style=_style(),
        script=Markup(script),
        settings=Markup(json.dumps(settings, separators=(",", ":")).replace("<", r"\u003c")),
    )


@cache
def _style() -> Markup:
    letters = "".join(chr(letter) for span in _MATHS for letter in range(*span))
    return assets.font_faces(letters) + assets.own("content.css") + Markup(_static("page.css"))


def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")
