"""Import once, then fork for each run: ``python -m ...server BASE [SCRATCH]``.

Given a scratch folder, it serves one run itself, over its standard input and output.
"""

import gc
import json
import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from classlib.grading.files import remove_tree
from classlib.grading.run.inside.session import serve
from classlib.grading.run.inside.shell import NotebookShell
from classlib.grading.run.inside.warm import warm_up
from classlib.grading.run.settings import WORK, Settings


def main(base: str, scratch: str = "") -> None:
    settings = Settings.read(Path(base))
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    shell = NotebookShell.create()
    os.chdir(settings.home / WORK)
    warm_up(shell, settings.imports, settings.setups)
    if scratch:
        serve(shell, settings.limits, Path(scratch), requests, replies)
    os.close(replies)
    _fork_on_request(shell, settings, socket.socket(fileno=requests))


def _fork_on_request(shell: NotebookShell, settings: Settings, control: socket.socket) -> None:
    from classlib.grading.run.confine.sandbox import Sandbox
    from classlib.grading.run.inside.warden import guard

    sandbox = Sandbox.plan(settings) if settings.confined else None
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # A collection would write to every object, and so copy every page in every fork.
    gc.freeze()
    with suppress(ConnectionError):
        control.send(json.dumps(sandbox.missing_guarantees() if sandbox else []).encode())
        while (request := socket.recv_fds(control, 4096, 2))[0]:
            scratch, (channel, lifeline) = Path(os.fsdecode(request[0])), request[1]
            if os.fork() == 0:
                try:
                    control.close()
                    guard(shell, settings, sandbox, scratch, channel, lifeline)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(0)
            os.close(channel)
            os.close(lifeline)
    # Only a grader that was killed lets the server get here, so its folder needs removing.
    with suppress(ChildProcessError):
        os.wait()
    remove_tree(Path(settings.base))
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
