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

from classlib.execution.settings import WORK, Settings, Site
from classlib.execution.worker.session import serve
from classlib.execution.worker.shell import NotebookShell
from classlib.execution.worker.warm import warm_checks, warm_libraries
from classlib.files import remove_tree


def main(base: str, scratch: str = "") -> None:
    gc.disable()  # imports make much that lasts, and little to collect
    site = Site(base)
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    shell = NotebookShell.create()
    os.chdir(site.home / WORK)
    warm_libraries(shell, json.loads(site.first_imports.read_bytes()))
    if scratch:
        serve(shell, _settle(shell, base).limits, Path(scratch), requests, replies)
    os.close(replies)
    control = socket.socket(fileno=requests)
    with suppress(ConnectionError):
        if control.recv(1):
            _fork_on_request(shell, _settle(shell, base), control)
    # Only a grader that was killed lets the server get here, so its folder needs removing.
    with suppress(ChildProcessError):
        os.wait()
    remove_tree(Path(base))
    os._exit(0)


def _settle(shell: NotebookShell, base: str) -> Settings:
    settings = Settings.read(base)
    os.chdir(settings.setup_folder)
    warm_checks(settings.setups)
    warm_libraries(shell, settings.imports)
    # A collection would write to every object, and so copy every page in every fork.
    gc.freeze()
    gc.enable()
    return settings


def _fork_on_request(shell: NotebookShell, settings: Settings, control: socket.socket) -> None:
    from classlib.execution.sandbox.sandbox import Sandbox
    from classlib.execution.worker.supervisor import guard

    sandbox = Sandbox.plan(settings) if settings.confined else None
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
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


if __name__ == "__main__":
    main(*sys.argv[1:])
