"""Keep hidden lines out of outputs."""

import re
from collections.abc import Iterable
from typing import Any

_SHORTEST_TELLING_LINE = 12
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def secret_lines(hidden: Iterable[str], shown: str) -> set[str]:
    """The hidden lines that are long enough to tell anything, and are not in plain view too."""
    lines = (line.strip() for line in hidden)
    return {line for line in lines if len(line) >= _SHORTEST_TELLING_LINE and line not in shown}


def without_secrets(outputs: list[Any], secrets: set[str]) -> list[Any]:
    """Leave out each output that quotes a hidden line, as a traceback or `%history` can."""
    return [output for output in outputs if not _quotes(output, secrets)]


def _quotes(output: dict[str, Any], secrets: set[str]) -> bool:
    data = output.get("data", {})
    texts = [output.get(key, "") for key in ("text", "evalue", "traceback")]
    texts += [data[mime] for mime in data if mime.startswith("text/")]
    text = without_colour("\n".join("".join(part) for part in texts))
    return any(line in text for line in secrets)
