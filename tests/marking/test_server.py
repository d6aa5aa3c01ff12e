"""Who the server answers, and what it does with a request that it cannot take."""

import http.client
import json
from urllib.parse import urlsplit

import msgspec
import psutil

from classlib.grading.locking import locked
from classlib.marking.session import MarkingSession
from tests.grading.courses import Classroom
from tests.marking.rooms import command, give, points, served


def ask(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("POST" if body else "GET", path, body, headers)
    reply = connection.getresponse()
    answer = reply.status, reply.read().decode()
    connection.close()
    return answer


def exchange(*actions):
    return msgspec.json.encode({"place": {"page": "test"}, "actions": actions})


def test_it_answers_only_its_own_page_with_its_token(room):
    mark = exchange(give(MarkingSession(room.course, "ps"), "ann", 1))
    with served(room) as (address, once):
        token, port = address.partition("=")[2], urlsplit(address).port
        own = {"Authorization": f"token {token}"}
        listening = psutil.Process().net_connections()
        assert {c.laddr.ip for c in listening if c.laddr.port == port} == {"127.0.0.1"}
        for headers in [
            {},
            {"Authorization": "token é"},
            own | {"Origin": "http://127.0.0.1:1"},
            own | {"Origin": "null"},
            own | {"Host": f"example.invalid:{port}"},
        ]:
            assert ask(address, "/exchange", mark, **headers)[0] == 403
            assert ask(address, "/file?student=eve&name=ps.pdf", **headers)[0] == 403
        assert [ask(address, path)[0] for path in ("/", "/?token=", f"/?token={token}")] == [
            403,
            403,
            200,
        ]
        assert [ask(address, f"/?{urlsplit(once).query}")[0] for _ in "12"] == [302, 403]
        for query in ("student=eve&name=../../ann/ps/ps.ipynb", "student=../source&name=ps.ipynb"):
            assert ask(address, f"/file?{query}", **own)[0] == 404
        assert points(room) == {}
        assert ask(address, "/exchange", mark, **own)[0] == 200 and points(room) == {"ann": 2}
    assert (room.course.state("ps") / "marking.json").stat().st_mode & 0o077 == 0


def test_what_cannot_be_saved_is_refused_in_words(room, address):
    session, own = (
        MarkingSession(room.course, "ps"),
        {"Authorization": f"token {address.split('=')[1]}"},
    )
    good, high = give(session, "ann", 1), give(session, "bob", points=35)
    assert ask(address, "/exchange", b"{", **own)[0] == 400
    with locked(room.course, "ps"):
        status, words = ask(address, "/exchange", exchange(good), **own)
    assert status == 503 and "already running" in words and points(room) == {}
    reply = ask(address, "/exchange", exchange(high, {"id": "odd"}, good), **own)[1]
    assert json.loads(reply)["refused"].keys() == {high.id, "odd"} and points(room) == {"ann": 2}


def test_work_that_has_not_been_graded_is_not_opened(tmp_path, capsys):
    assert command(Classroom.with_problem_set(tmp_path)) == 1
    assert "Run `classlib grade ps` first" in capsys.readouterr().err
