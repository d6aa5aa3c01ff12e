"""ipykernel's shell with no kernel behind it: outputs go to a `Capture`, not to a socket."""

import ast
import base64
import linecache
import re
import subprocess
import sys
import traceback
from contextlib import nullcontext
from typing import Any, Self

from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from traitlets import Instance, Type
from traitlets.config import Config

from classlib.execution.steps import Output, Rendering
from classlib.execution.worker.capture import Capture
from classlib.execution.worker.rendering import Formatter

_SHOWN = (
    "text/plain",
    "text/html",
    "text/markdown",
    "text/latex",
    "image/png",
    "image/jpeg",
    "image/svg+xml",
)
_LONGEST_MESSAGE = 2000
_MOST_FRAMES = 10
_MOST_ERRORS = 20
_ESCAPE = re.compile(r"\?|=\s*[%!]|^\s*[%!,;/]", re.MULTILINE)


class _Compiler(CachingCompiler):
    """Names each cell's file after its step, so that a frame tells whose code it is."""

    current = "<cell>"

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.current

    def format_code_name(self, name: str) -> None:
        return None


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Translate magics, if there may be any: tokenising takes longer than most cells run."""
        return super().do_token_transforms(lines) if _ESCAPE.search("".join(lines)) else lines


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        shell: Any = self.shell
        shell.value = str(format_dict.get("text/plain", ""))[:_LONGEST_MESSAGE]
        shell.capture.add(*_output("execute_result", format_dict, md_dict))

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Displays(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        shell: Any = self.shell
        output, size = _output("display_data", data, metadata)
        output["display_id"] = str((options.get("transient") or {}).get("display_id"))
        (shell.capture.update if options.get("update") else shell.capture.add)(output, size)

    def clear_output(self, wait: bool = False) -> None:
        shell: Any = self.shell
        shell.capture.clear(wait)


class NotebookShell(ZMQInteractiveShell):
    displayhook_class = Type(_Results)  # type: ignore[assignment]
    display_pub_class = Type(_Displays)  # type: ignore[assignment]
    compiler_class = Type(_Compiler)
    input_transformer_manager = Instance(_Transformer, ())

    capture: Capture
    authors: dict[str, str]
    value: str | None = None
    keeps_going = False
    _rendering = Rendering.FULL
    errors: list[tuple[BaseException, str]]
    """Each error that the cell kept going after, with its statement."""

    @classmethod
    def create(cls) -> Self:
        config = Config()
        config.HistoryManager.enabled = False  # its thread would not survive a fork
        shell = cls.instance(config=config)
        shell.authors = {}
        shell.user_ns.pop("open", None)  # some versions put their own in place of the built-in
        for _ in range(10):  # the first imports more of IPython, and Python tunes itself by ten
            shell.run_cell('assert 1 + 1, f"{0.5}?"  # a comment', silent=True)
        shell.logger.log_write("")  # loaded on first use, which every cell makes
        return shell

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    @property
    def rendering(self) -> Rendering:
        """The step's, unless code is capturing the outputs to look at them."""
        return self._rendering if isinstance(self.display_pub, _Displays) else Rendering.FULL

    def begin(self, number: int, author: str, keep_going: bool, rendering: Rendering) -> str:
        """Prepare for the next cell, and return its file name."""
        self.compile.current = name = f"<cell {number + 1}>"
        self.authors[name] = author
        self.value, self.keeps_going, self.errors = None, keep_going, []
        self._rendering = rendering
        return name

    async def run_ast_nodes(  # type: ignore[override]
        self, nodes: list[ast.stmt], name: str, interactivity: str, **options: Any
    ) -> bool:
        """Run the cell's statements, and return whether any failed."""
        try:
            if not self.keeps_going:
                return await super().run_ast_nodes(nodes, name, interactivity, **options)
            return await self._run_each(nodes, name, interactivity, **options)
        finally:
            # Show and close the figures before pyplot redraws them for a window that is not there.
            self.events.callbacks["post_execute"].sort(
                key=lambda hook: getattr(hook, "__name__", "") != "flush_figures"
            )

    async def _run_each(
        self, nodes: list[ast.stmt], name: str, interactivity: str, **options: Any
    ) -> bool:
        result, nodes = options["result"], [part for node in nodes for part in _parts(node)]
        for node in nodes:
            shown = interactivity if node is nodes[-1] else "none"
            result.error_in_exec = None
            if await super().run_ast_nodes([node], name, shown, **options):
                error = result.error_in_exec or result.error_before_exec
                self.errors.append((error, ast.unparse(node)))
                is_fatal = isinstance(error, MemoryError) or not isinstance(error, Exception)
                if is_fatal or len(self.errors) == _MOST_ERRORS:
                    self.errors.append((error, ""))  # the rest of the cell is lost too
                    break
        return bool(self.errors)

    def is_staff(self, file: str) -> bool:
        return self.authors.get(file) in ("staff", "test")

    def mime_bundle(self, value: object) -> object:
        formatter: Any = self.display_formatter
        return formatter.format(value)

    def own_lines(self, error: BaseException) -> list[str]:
        """The lines of the student's cells that an error passed through, innermost last."""
        places = [
            (frame.f_code.co_filename, number)
            for frame, number in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0))
        return [
            linecache.getline(file, number).strip()[:_LONGEST_MESSAGE]
            for file, number in places[-1000:]
            if self.authors.get(file) == "student"
        ]

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Show only the student's own lines, which is quick and reveals no test."""
        error = exc_tuple[1] if exc_tuple else sys.exception()
        if error is not None:
            name, message = type(error).__name__, describe(error)
            lines = [f"----> {line}" for line in self.own_lines(error)[-_MOST_FRAMES:]]
            fields = {"ename": name, "evalue": message, "traceback": [*lines, f"{name}: {message}"]}
            self.capture.add({"output_type": "error", **fields}, len(message))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def _format_exception_for_storage(self, exception: Any, *_: Any, **__: Any) -> dict[str, Any]:
        """Keep no traceback in the history: colouring one takes longer than most notebooks run."""
        return {"ename": type(exception).__name__, "evalue": describe(exception), "traceback": []}

    def _tee(self, channel: str) -> Any:
        """Keep no copy of what is printed, which would also hide who printed it."""
        return nullcontext()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[Any, Any]:
        """Draw inline whichever back end is named, since there is no screen."""
        return super().enable_matplotlib("inline")

    def system(self, cmd: str) -> None:
        """Run `!command` through a pipe, since the process is allowed no terminal."""
        if cmd.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            try:
                while process.stdout and (text := process.stdout.readline(4096)):
                    sys.stdout.write(text)
            except KeyboardInterrupt:
                process.kill()
                raise
        self.user_ns["_exit_code"] = process.returncode


def _parts(node: ast.stmt) -> list[ast.stmt]:
    """The statement; or for an import of several names, one for each."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return [node]
    fields: list[dict[str, Any]] = [vars(node) | {"names": [name]} for name in node.names]
    return [type(node)(**part) for part in fields]


def describe(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)[:_LONGEST_MESSAGE]
    except Exception:
        return ""


def _output(kind: str, data: dict[str, Any], metadata: Any) -> tuple[Output, int]:
    shown = {
        mime: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
        for mime, value in data.items()
        if mime in _SHOWN
    }
    sizes = {
        mime: {side: size[side] for side in ("width", "height") if type(size.get(side)) is int}
        for mime, size in (metadata or {}).items()
        if mime in shown and isinstance(size, dict)
    }
    output = {"output_type": kind, "data": shown, "metadata": sizes}
    return output, sum(map(len, shown.values()))
