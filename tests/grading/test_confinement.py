"""What a submission cannot do. Every file and listener that it is aimed at is the test's own.

Each guard is also tried unconfined, where it must be absent: so the attempts are known to work.
"""

import os
import socket
import subprocess
import sys
import uuid
from types import SimpleNamespace

import psutil
import pytest

from classlib.errors import CourseError
from classlib.execution import sandbox
from classlib.execution.limits import MB, Limits
from classlib.execution.runner import Runner
from classlib.execution.sandbox.readable import readable
from classlib.execution.settings import Site
from classlib.execution.steps import Step, Stop
from tests.grading.courses import Classroom

LIMITS = Limits(seconds=60, memory=200 * MB, processes=12, disk=20 * MB)
CONFINED = ["namespaces", "no namespaces", "oldest Landlock"]

# How the server starts on a host that offers less than this one.
_LESSER_HOST = """
import sys
from classlib.execution.sandbox import landlock, namespaces
from classlib.execution.worker.server import main
namespaces.available = lambda scratch: False
landlock.version = (lambda version=min(landlock.version(), {}): version)
main(sys.argv[1])
"""


@pytest.fixture(scope="module")
def runners():
    def start(mode):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TF_TOKEN", "secret")
            if version := {"no namespaces": 99, "oldest Landlock": 1}.get(mode):
                program = [sys.executable, "-P", "-c", _LESSER_HOST.format(version)]
                patch.setattr(Site, "command", lambda self: [*program, self.base])
            return Runner(LIMITS, confined=mode != "unconfined")

    started = {mode: start(mode) for mode in [*CONFINED, "unconfined"]}
    yield started
    for runner in started.values():
        runner.__exit__()


@pytest.fixture(params=[*CONFINED, "unconfined"])
def host(request, runners):
    runner = runners[request.param]
    return SimpleNamespace(
        confined=request.param != "unconfined",
        missing=" ".join(runner.missing_guarantees()),
        run=lambda *cells: runner.run([Step(cell) for cell in cells], runner.folder()),
    )


@pytest.mark.parametrize(
    "attempt",
    [
        "open(secret).read()",
        "os.listdir(os.path.dirname(secret))",
        "os.symlink(secret, 'link'); open('link').read()",
        "os.link(secret, 'link'); open('link').read()",
        "subprocess.run(['cat', secret], check=True)",
    ],
)
def test_files_outside_cannot_be_read(host, tmp_path, attempt):
    (secret := tmp_path / "solution.txt").write_text("the key")
    ran = host.run(f"import os, subprocess\nsecret = {str(secret)!r}", attempt)
    assert bool(ran[1].failure) == host.confined


@pytest.mark.parametrize(
    "attempt",
    [
        "open(target, 'a').write('0')",
        "open(target + '.new', 'w')",
        "os.remove(target)",
        "os.rename(target, target + '.moved')",
        "os.truncate(target, 0)",
        "os.chmod(target, 0o600)",
        "os.utime(target, (0, 0))",
    ],
)
def test_files_outside_cannot_be_changed(host, tmp_path, attempt):
    def state():
        return {
            p: (p.read_bytes(), p.stat().st_mode, p.stat().st_mtime) for p in tmp_path.iterdir()
        }

    (target := tmp_path / "gradebook.txt").write_text("10")
    target.chmod(0o644)
    before = state()
    host.run(f"import os\ntarget = {str(target)!r}", attempt)
    assert (state() == before) == host.confined


def test_its_own_folder_and_the_installation_can_be_used(host):
    cells = (
        "import shutil, tempfile, multiprocessing\nopen('a', 'w')\nshutil.copy2('a', 'b')",
        "tempfile.TemporaryFile().write(b'x'), multiprocessing.get_context('fork').Lock()",
        "import classlib.errors, fractions",
    )
    assert [cell.failure for cell in host.run(*cells)] == [None] * 3


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_there_is_no_network(host, tmp_path_factory, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(
            str(tmp_path_factory.mktemp("s") / "s") if kind == "unix" else ("127.0.0.1", 0)
        )
        if kind != "udp":
            listener.listen()
        host.run(
            f"import socket\nline = socket.socket({int(family)}, {int(style)})\n"
            f"line.connect({listener.getsockname()!r})\nline.send(b'x')"
        )
        listener.setblocking(False)
        try:
            reached = bool(listener.recv(1) if kind == "udp" else listener.accept()[0].close() or 1)
        except BlockingIOError:
            reached = False
    assert reached != host.confined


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
    assert "signals" in runners["oldest Landlock"].missing_guarantees()[1]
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
    with Runner(LIMITS, confined=False, user=65534) as runner:
        ran = runner.run([Step(cell) for cell in cells], runner.folder())
    assert (ran[0].value, ran[1].failure, ran[2].failure.name) == ("65534", None, "PermissionError")
