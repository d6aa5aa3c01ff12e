"""Serve the page on loopback, to those who have its token."""

import asyncio
import json
import logging
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec
from tornado import httpserver, netutil, web

from classlib.errors import CourseError
from classlib.grading.reasons import Cause
from classlib.marking import answers
from classlib.marking.actions import Action
from classlib.marking.page import render_page
from classlib.marking.session import MarkingSession
from classlib.marking.state import Json, class_state
from classlib.reports import wording
from classlib.reports.cells_html import comment_html

_LOOPBACK = "127.0.0.1"
_MOST_BYTES = 20_000_000
_SECONDS_PRESENT = 20


class Place(msgspec.Struct):
    """Where one open page is, so that markers keep out of one another's way."""

    page: str
    by: str = ""
    cell: str = ""
    student: str = ""


class Exchange(msgspec.Struct):
    """A page sends what it has yet to see saved, and gets back what it has yet to see."""

    place: Place
    snapshot: str = ""
    seen: int = 0
    actions: list[dict[str, Any]] = []


@dataclass
class Served:
    session: MarkingSession
    token: str
    once: str = field(default_factory=secrets.token_urlsafe)
    """Opens the page one time. Other users can read the address that a browser is started with."""
    places: dict[str, tuple[float, Place]] = field(default_factory=dict)


def serve(session: MarkingSession, port: int | None, started: Callable[[str, str], None]) -> None:
    """Serve until interrupted. `started` gets the page's address, and one that works only once."""
    listener, token = _listen(session, port)
    served = Served(session, token)
    routes = {"/": _Page, "/exchange": _Exchange, "/preview": _Preview, "/(\\w+)": _Work}
    application = web.Application(
        [(path, handler, {"served": served}) for path, handler in routes.items()],
        log_function=lambda handler: None,
    )
    logging.getLogger("tornado.general").setLevel(logging.ERROR)

    async def run() -> None:
        httpserver.HTTPServer(application, max_body_size=_MOST_BYTES).add_sockets([listener])
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        started(f"{address}?token={token}", f"{address}?token={served.once}")
        await asyncio.Event().wait()

    with listener, suppress(KeyboardInterrupt):
        asyncio.run(run())


def _listen(session: MarkingSession, port: int | None) -> tuple[socket.socket, str]:
    """Keep the last port and token, so that a page which was left open can save what it holds."""
    path, last, token = session.course.state(session.name) / "marking.json", 0, ""
    with suppress(OSError, ValueError, TypeError):
        last, token = json.loads(path.read_bytes())
    try:
        [listener] = netutil.bind_sockets(last if port is None else port, _LOOPBACK)
    except OSError as error:
        if port is not None:
            raise CourseError(f"Port {port} cannot be used: {error.strerror}.") from error
        [listener] = netutil.bind_sockets(0, _LOOPBACK)
    token = token or secrets.token_urlsafe()
    with suppress(PermissionError):  # it is another user's
        path.touch(0o600)
        path.write_text(json.dumps([listener.getsockname()[1], token]))
    return listener, token


class _Handler(web.RequestHandler):
    def initialize(self, served: Served) -> None:
        self.served, self.session = served, served.session

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")

    def prepare(self) -> None:
        request, own = self.request, f"http://{self.request.host}"
        # Any port will do, since an SSH tunnel can change it.
        is_local = request.host_name in (_LOOPBACK, "localhost", "[::1]")
        if not is_local or request.headers.get("Origin", own) != own:
            raise web.HTTPError(403, reason="Requests from other sites are refused")
        if not self.is_allowed():
            raise web.HTTPError(403, reason="Open the address that classlib mark printed")

    def is_allowed(self) -> bool:
        return _same(self.request.headers.get("Authorization", ""), f"token {self.served.token}")

    def read(self, kind: Any) -> Any:
        return msgspec.json.decode(self.request.body, type=kind)

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, CourseError | OSError | msgspec.MsgspecError | web.HTTPError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error, message = details.get("exc_info", (None, None))[1], self._reason
        if isinstance(error, CourseError | OSError | msgspec.MsgspecError):
            self.set_status(400 if isinstance(error, msgspec.MsgspecError) else 503)
            message = str(error)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(message.encode(errors="replace"))


class _Page(_Handler):
    def is_allowed(self) -> bool:
        given = self.get_query_argument("token", "")
        return _same(given, self.served.token) or _same(given, self.served.once)

    def get(self) -> None:
        if self.get_query_argument("token") == self.served.once:
            self.served.once = secrets.token_urlsafe()
            self.redirect(f"/?token={self.served.token}")
        else:
            self.write(render_page(self.session))


class _Exchange(_Handler):
    def post(self) -> None:
        sent, session, now = self.read(Exchange), self.session, time.monotonic()
        actions, refused = [], {}
        for fields in sent.actions:
            try:
                actions.append(msgspec.convert(fields, Action))
            except msgspec.ValidationError as error:
                refused[str(fields.get("id"))] = f"{error}."
        if actions:
            refused |= session.save(actions, wait=False).refused
        else:
            session.refresh(wait=False)
        present = {p: at for p, at in self.served.places.items() if at[0] > now - _SECONDS_PRESENT}
        self.served.places = present | {sent.place.page: (now, sent.place)}
        others = [place for page, (_, place) in present.items() if page != sent.place.page]
        state = class_state(session, sent.snapshot, sent.seen)
        self.write({"state": state, "refused": refused, "others": msgspec.to_builtins(others)})


class _Preview(_Handler):
    def post(self) -> None:
        self.write({"html": comment_html(self.read(str)[:10_000])})


class _Work(_Handler):
    def get(self, what: str) -> None:
        self.session.refresh(wait=False)  # or work that is being graded could pass for the old
        records, student = self.session.records, self.get_query_argument("student", strip=False)
        if what == "answer":
            self.write(answers.answer(records, student, self.get_query_argument("cell")))
        elif what == "notebooks":
            self.write(answers.notebooks(records, student))
        elif what == "details" and student in self.session.results:
            self.write(self._details(student))
        elif what == "file" and (path := self._file(student)):
            self.set_header("Content-Type", "application/octet-stream")
            self.write(path.read_bytes())
        else:
            raise web.HTTPError(404)

    def _file(self, student: str) -> Any:
        name = self.get_query_argument("name", strip=False)
        return answers.files(self.session.records, student).get(name)

    def _details(self, student: str) -> Json:
        result = self.session.results[student]
        own = answers.files(self.session.records, result.holder)
        return {
            "files": list(own),
            "notebooks": answers.notebook_names(own),
            "remarks": wording.for_student(r for r in result.remarks if r.cause is not Cause.GROUP),
            "totals": wording.totals(result) if result.marks or result.overridden else [],
        }


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
