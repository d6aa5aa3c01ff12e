"""The student's process: take one step, run it, reply."""

import asyncio
import builtins
import getpass
import json
import os
import random
import signal
import sys
import tempfile
import traceback
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy.random
import psutil
from IPython.core.error import StdinNotImplementedError

from classlib.checks.key import Probes
from classlib.execution.limits import Limits
from classlib.execution.settings import WORK, home_variables
from classlib.execution.steps import Failure, Stop
from classlib.execution.worker.capture import Capture
from classlib.execution.worker.paths import forgive_paths
from classlib.execution.worker.shell import NotebookShell, describe

_MOST_INPUT_CALLS = 100


def serve(
    shell: NotebookShell, limits: Limits, scratch: Path, requests: int, replies: int
) -> NoReturn:
    _move_into(scratch)
    _seed()
    session = _Session(shell, limits, replies)
    with open(requests, "rb") as lines:  # noqa: PTH123
        session.send(b"ready")
        for line in lines:
            session.answer(**json.loads(line))
    os._exit(0)


def _move_into(scratch: Path) -> None:
    os.environ.update(home_variables(scratch))
    del os.environ["XDG_CACHE_HOME"]
    tempfile.tempdir = None
    os.chdir(scratch / WORK)
    sys.argv = ["ipykernel_launcher.py"]
    # Where a kernel has it: after the standard library, and before installed packages.
    installed = (n for n, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(installed, 0), "")


def _seed() -> None:
    random.seed(0)
    numpy.random.seed(0)
    # Where `default_rng()` gets a seed when it is given none.
    numpy.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


class _Session:
    def __init__(self, shell: NotebookShell, limits: Limits, replies: int) -> None:
        self._shell, self._pid, self._folder = shell, os.getpid(), Path.cwd()
        self._replies = open(replies, "wb")  # noqa: PTH123, SIM115
        # Held here, so that a cell that patches the json module breaks no reply.
        self._encode = json.JSONEncoder().encode
        self._number = self._input_calls = 0
        self._bloated = psutil.Process().memory_info().vms + limits.memory // 4
        self._loop = asyncio.new_event_loop()
        shell.capture = Capture(limits.output, shell.is_staff)
        builtins.input = getpass.getpass = self._refuse_input
        forgive_paths(self._folder, shell.authors.get)
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def send(self, line: bytes) -> None:
        if os.getpid() != self._pid:  # a cell forked, and this is the copy
            os._exit(0)
        self._replies.write(line + b"\n")
        self._replies.flush()

    def answer(self, number: int, code: str, author: str, probes: Any, **manner: Any) -> None:
        self._number, self._input_calls = number, 0
        file = self._shell.begin(number, author, **manner)
        error = observations = None
        try:
            signal.signal(signal.SIGINT, _interrupt)
            if probes:
                observations = self._loop.run_until_complete(self._observe(Probes(**probes)))
            else:
                error = self._run(code, author)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        except BaseException as escaped:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            error = escaped
        if isinstance(error, MemoryError | KeyboardInterrupt):
            self._give_up_if_bloated()
        outputs, complaint = self._shell.capture.take()
        errors = self._shell.errors
        if error is not None and all(error is not known for known, _ in errors):
            errors.append((error, ""))
        reply = {
            "number": number,
            "outputs": outputs,
            "failures": [vars(self._failure(*one, file)) for one in errors],
            "value": self._shell.value,
            "complaint": complaint,
            "observations": observations,
        }
        self.send(self._encode(reply).encode())

    def _run(self, code: str, author: str) -> BaseException | None:
        error = self._loop.run_until_complete(self._run_cell(code))
        if isinstance(error, FileNotFoundError) and author != "student":
            # Staff wrote their paths for the notebook's folder, which a cell may have left.
            with suppress(OSError):
                if Path.cwd() != self._folder:
                    self._shell.capture.take()
                    with chdir(self._folder):
                        return self._loop.run_until_complete(self._run_cell(code))
        return error

    async def _run_cell(self, code: str) -> BaseException | None:
        """Inside a running event loop, as under ipykernel."""
        shell = self._shell
        if "await" in code or "async" in code:
            python = shell.transform_cell(code)
            if shell.should_run_async(code, transformed_cell=python):
                result = await shell.run_cell_async(code, True, transformed_cell=python)
                shell.events.trigger("post_execute")
                shell.events.trigger("post_run_cell", result)
                return result.error_before_exec or result.error_in_exec
        result = shell.run_cell(code, store_history=True)
        return result.error_before_exec or result.error_in_exec

    async def _observe(self, probes: Probes) -> list[dict[str, Any]]:
        from classlib.checks.probe import run_probes  # loaded already, if the course has checks

        observations = run_probes(probes, self._shell.user_ns)
        if any(seen.get("error") == "MemoryError" for seen in observations):
            self._give_up_if_bloated()
        return observations

    def _failure(self, error: BaseException, statement: str, file: str) -> Failure:
        frames = traceback.walk_tb(error.__traceback__)
        number = next((line for frame, line in frames if frame.f_code.co_filename == file), 0)
        own_line = "".join(self._shell.own_lines(error)[-1:])
        return Failure(type(error).__name__, describe(error), number or 0, own_line, statement)

    def _refuse_input(self, *_: object, **__: object) -> str:
        self._input_calls += 1
        if self._input_calls > _MOST_INPUT_CALLS:
            self._give_up(Stop.INPUT)
        raise StdinNotImplementedError("There is no keyboard while a notebook is being graded.")

    def _give_up_if_bloated(self) -> None:
        """End the process if a runaway cell still holds memory that later cells would need."""
        if psutil.Process().memory_info().vms > self._bloated:
            self._give_up(Stop.MEMORY)

    def _give_up(self, stop: Stop) -> NoReturn:
        self.send(b'{"number": %d, "fatal": "%s"}' % (self._number, stop.name.encode()))
        os._exit(1)


def _interrupt(*_: object) -> NoReturn:
    """Stop the cell. asyncio would replace Python's own handler with one that cancels its task."""
    raise KeyboardInterrupt
