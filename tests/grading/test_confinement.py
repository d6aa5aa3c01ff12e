"""What a submission cannot do. Every file and listener that it is aimed at is the test's own.

Each guard is also tried unconfined, where it must be absent: so the attempts are known to work.
"""

import os
import select
import socket
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from socket import AF_INET, AF_UNIX, SOCK_DGRAM, SOCK_STREAM
from tempfile import mkdtemp
from types import SimpleNamespace

import psutil
import pytest

from classlib.errors import CourseError
from classlib.execution import sandbox
from classlib.execution.limits import MB, Limits
from classlib.execution.runner import Runner
from classlib.execution.sandbox import landlock
from classlib.execution.sandbox.readable import readable
from classlib.execution.settings import Site
from classlib.execution.shared_data import SharedData
from classlib.execution.steps import Step, Stop
from tests.grading.courses import Classroom

LIMITS = Limits(seconds=60, memory=200 * MB, processes=12, disk=20 * MB)
# By name: whether the host has namespaces, and its version of Landlock.
NEWEST = landlock.version()
HOSTS = {
    "namespaces": (True, NEWEST),
    "no namespaces": (False, NEWEST),
    "namespaces and Landlock 1": (True, 1),
    **{f"Landlock {version}": (False, version) for version in range(1, NEWEST)},
    "unconfined": (False, NEWEST),
}

# How the server starts on a host that offers less than this one.
_LESSER_HOST = """
import sys
from classlib.execution.sandbox import landlock, namespaces
from classlib.execution.worker.server import main
if not {}:
    namespaces.available = lambda scratch: False
landlock.version = lambda: {}
main(sys.argv[1])
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(scope="module")
def runners(shared):
    def start(mode):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TF_TOKEN", "secret")
            program = [sys.executable, "-P", "-c", _LESSER_HOST.format(*HOSTS[mode])]
            patch.setattr(Site, "command", lambda self: [*program, self.base])
            data = SharedData((shared,), shared.parent / "autograded/student/ps")
            return Runner(LIMITS, confined=mode != "unconfined", shared=data)

    started = {mode: start(mode) for mode in HOSTS}
    yield started
    for runner in started.values():
        runner.__exit__()


@pytest.fixture(params=HOSTS)
def host(request, runners):
    runner = runners[request.param]
    return SimpleNamespace(
        confined=request.param != "unconfined",
        missing=" ".join(runner.missing_guarantees()),
        run=lambda *cells: runner.run([Step(cell) for cell in cells], runner.folder()),
    )


READS = [
    "open(secret).read()",
    "os.listdir(os.path.dirname(secret))",
    "os.symlink(secret, 'soft'); open('soft').read()",
    "os.link(secret, 'hard'); open('hard').read()",
    "subprocess.run(['cat', secret], check=True)",
    "open(shared + '/way out').read()",
    "os.rename(secret, 'taken'); open('taken').read()",
]
CHANGES = [
    "open(target, 'a').write('0')",
    "open(target + '.new', 'w')",
    "os.remove(target)",
    "os.rename(target, target + '.moved')",
    "os.rename(target, 'taken')",
    "open('own', 'w'); os.replace('own', target)",
    "os.truncate(target, 0)",
    "os.open(target, os.O_RDONLY | os.O_TRUNC)",
    "os.open(target, os.O_ACCMODE | os.O_TRUNC)",
    "how = struct.pack('QQQ', os.O_TRUNC, 0, 0)  # for openat2\n"
    "ctypes.CDLL(None).syscall(437, -100, target.encode(), how, ctypes.c_long(24))",
    "os.chmod(target, 0o600)",
    "os.utime(target, (0, 0))",
]
SERVE = """
import http.server, threading, urllib.request
server = http.server.HTTPServer(("localhost", 8123), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
"""


def test_files_outside_cannot_be_read(host, tmp_path, shared):
    (secret := tmp_path / "solution.txt").write_text("the key")
    (shared / "way out").unlink(missing_ok=True)
    (shared / "way out").symlink_to(secret)
    ran = host.run(f"import os, subprocess\nsecret, shared = {str(secret), str(shared)}", *READS)
    refused = [attempt for attempt, cell in zip(READS, ran[1:], strict=True) if cell.failure]
    assert refused == READS * host.confined


@pytest.mark.parametrize("place", ["hidden", "readable"])
def test_files_outside_cannot_be_changed(host, tmp_path, shared, place):
    def state(folder):
        return {p: (p.read_bytes(), p.stat().st_mode, p.stat().st_mtime) for p in folder.iterdir()}

    folders = [Path(mkdtemp(dir=tmp_path if place == "hidden" else shared)) for _ in CHANGES]
    for folder in folders:
        (folder / "marks").write_text("10")
        (folder / "marks").chmod(0o644)
    before = [*map(state, folders)]
    aims = [f"target = {str(folder / 'marks')!r}\n" for folder in folders]
    host.run("import ctypes, os, struct", *map(str.__add__, aims, CHANGES))
    harmless = [it for n, it in enumerate(CHANGES) if state(folders[n]) == before[n]]
    assert harmless == CHANGES * host.confined


def test_its_own_folder_the_installation_and_shared_data_can_be_used(host, shared):
    (shared / "big.csv").write_text("1,2")
    cells = (
        "import os, shutil, tempfile, multiprocessing\nopen('a', 'w')\nshutil.copy2('a', 'b')",
        "tempfile.TemporaryFile().write(b'x'), multiprocessing.get_context('fork').Lock()",
        "import classlib.errors, fractions, pathlib",
        "open('a', 'w').write('new'); os.makedirs('in/deep'); os.rename('a', 'in/deep/a')",
        "os.rename('in/deep', 'out'); pathlib.Path('out/a').replace('b')",
        "assert (open('b').read(), sorted(pathlib.Path().glob('**/a'))) == ('new', [])",
        f"assert open({str(shared / 'big.csv')!r}).read() == '1,2'",
        f"assert open('../../../{shared.name}/big.csv').read() == '1,2'",
    )
    assert [cell.failure for cell in host.run(*cells)] == [None] * len(cells)


def test_there_is_no_network(host, tmp_path_factory):
    folder, connect = tmp_path_factory.mktemp("s"), "line.connect(address); line.send(b'x')"
    tcp, udp, unix = (AF_INET, SOCK_STREAM), (AF_INET, SOCK_DGRAM), (AF_UNIX, SOCK_STREAM)
    ways = {
        "tcp": (tcp, ("127.0.0.1", 0), "socket()"),
        "udp": (udp, ("127.0.0.1", 0), "socket(type=SOCK_DGRAM)"),
        "unix": (unix, str(folder / "s"), "socket(AF_UNIX)"),
        "abstract": (unix, f"\0{uuid.uuid4()}", "socket(AF_UNIX)"),
        "pair": ((AF_UNIX, SOCK_DGRAM), str(folder / "d"), "socketpair(type=SOCK_DGRAM)[0]"),
        "raw pair": ((AF_UNIX, SOCK_DGRAM), str(folder / "r"), "socketpair(type=SOCK_RAW)[0]"),
    }
    with ExitStack() as stack:
        listeners, cells = {}, ["from socket import *"]
        for way, (kind, address, make) in ways.items():
            listeners[way] = listener = stack.enter_context(socket.socket(*kind))
            listener.bind(address)
            if listener.type == SOCK_STREAM:
                listener.listen()
            cells.append(f"line, address = {make}, {listener.getsockname()!r}\n{connect}")
        host.run(*cells)
        reached = [way for way in ways if select.select([listeners[way]], [], [], 0)[0]]
    assert reached == [*ways] * (not host.confined)


@pytest.mark.parametrize("mode", ["namespaces", "namespaces and Landlock 1"])
def test_two_runs_at_once_each_have_a_localhost_of_their_own(runners, mode, shared):
    def run(name):
        fetch = "urllib.request.urlopen('http://localhost:8123/name').read().decode()"
        # Each serves its name, and waits until the test has seen that both are serving.
        cells = [
            f"{SERVE}open('name', 'w').write({name!r})",
            f"import os, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.01)",
            fetch,
        ]
        return runner.run([Step(cell) for cell in cells], runner.folder())[-1].value

    runner, go = runners[mode], shared / uuid.uuid4().hex
    with ThreadPoolExecutor() as pool:
        names = pool.map(run, ["ana", "ben"])
        scratches, deadline = runner.folder().parent, time.monotonic() + 30
        while len([*scratches.glob("*/work/name")]) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        go.touch()
        assert [*names] == ["'ana'", "'ben'"]


def test_a_host_without_a_private_localhost_says_so(host):
    ran = host.run("import socket\nsocket.socket().close()")
    assert bool(ran[0].failure) == ("could not start a server on localhost" in host.missing)


def test_the_environment_is_cleaned(host):
    look = "import os\n'TF_TOKEN' in str(os.environ) + open('/proc/self/environ').read()"
    assert host.run(look)[0].value == "False"


def test_another_program_cannot_be_signalled_unless_the_summary_says_so(host):
    with subprocess.Popen(["sleep", "600"]) as bystander:
        ran = host.run(f"import os\nos.kill({bystander.pid}, 0)")
        bystander.kill()
    assert bool(ran[0].failure) == (host.confined and "signals" not in host.missing)


def test_nothing_that_it_started_outlives_it(host):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    start = f"import subprocess\nsubprocess.run('setsid sleep {mark} &', shell=True).returncode"
    assert host.run(start)[0].value == "0"
    assert not [p for p in psutil.process_iter(["cmdline"]) if mark in str(p.info["cmdline"])]


@pytest.mark.parametrize(
    ("greed", "stop"),
    [
        ("[subprocess.Popen(['sleep', '60']) for _ in range(20)]", Stop.PROCESSES),
        ("for n in range(4): open(str(n), 'wb').write(b'x' * 10**7)", Stop.DISK),
        (
            "a = [tempfile.TemporaryFile() for _ in 'abcd']\nfor f in a: f.write(b'x' * 10**7)",
            Stop.DISK,
        ),
        ("a = mmap.mmap(-1, 3 * 10**8)\nfor _ in range(300): a.write(b'x' * 10**6)", Stop.MEMORY),
    ],
)
@pytest.mark.parametrize("mode", ["namespaces", "no namespaces"])
def test_a_cell_past_a_limit_is_stopped(runners, mode, greed, stop):
    runner = runners[mode]
    cells = [f"import mmap, subprocess, tempfile, time\n{greed}\ntime.sleep(50)", "'next'"]
    ran = runner.run([Step(cell) for cell in cells], runner.folder())
    assert (ran[0].stop, ran[1].value) == (stop, "'next'")


def test_each_missing_guarantee_is_named(runners):
    assert "forbids namespaces" in runners["no namespaces"].missing_guarantees()[0]
    assert "signals" in runners["Landlock 1"].missing_guarantees()[1]
    assert "--unconfined" in runners["unconfined"].missing_guarantees()[0]


def test_an_editable_install_does_not_open_the_repository(root):
    assert str(root) in sys.path
    assert not [path for path in readable([]) if (root / "solutions").is_relative_to(path)]


def test_a_course_inside_the_installation_stays_private(tmp_path, monkeypatch):
    for name in ("lib", "teaching/course", "teaching/tools"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    inside = [p for p in readable([tmp_path / "teaching/course"]) if p.is_relative_to(tmp_path)]
    assert inside == [tmp_path / "lib", tmp_path / "teaching/tools"]


def test_a_student_cannot_reach_the_course(tmp_path, monkeypatch):
    room = Classroom.with_problem_set(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    places = ["source/ps/ps.ipynb", "gradebook.db", "submitted/honest/ps/ps.ipynb"]
    room.submit("honest", room.solved())
    for number, place in enumerate(places):
        peek = f"total = 169 * bool(open({str(tmp_path / place)!r}, 'rb').read())"
        room.submit(f"curious{number}", room.solved(total_answer=peek))
    room.grade()
    assert [row["total"] for row in room.rows().values()] == ["", "", "", "2"]
    assert "PermissionError" in room.rows()["curious0"]["notes"]
    room.grade(confined=False)
    assert [row["total"] for row in room.rows().values()] == ["2"] * 4


def test_where_files_cannot_be_confined_it_refuses(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "can_confine", lambda: False)
    room = Classroom.with_problem_set(tmp_path)
    room.submit("a", room.solved())
    with pytest.raises(CourseError, match="--unconfined"):
        room.grade()
    assert not (tmp_path / "autograded").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_root_can_run_unconfined_work_as_another_user(tmp_path):
    (secret := tmp_path / "results.json").touch(0o600)
    cells = ["import os\nos.getuid()", "open('own', 'w')", f"open({str(secret)!r})"]
    cells.append("import socket\nsocket.socket()")
    with Runner(LIMITS, confined=False, user=65534) as runner:
        ran = runner.run([Step(cell) for cell in cells], runner.folder())
    assert (ran[0].value, ran[1].failure, ran[2].failure.name) == ("65534", None, "PermissionError")
    assert ran[3].failure.name == "PermissionError"
