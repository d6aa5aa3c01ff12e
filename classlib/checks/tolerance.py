"""When two numbers, texts or labels count as the same."""

import math
import re
import unicodedata
from dataclasses import dataclass

from classlib.checks.values import Tagged, Value, is_missing

_LETTER = re.compile(
    r"[\W_]*(?:(?:the )?(?:answer|option|choice)(?: is)?[\W_]+)?([a-z])"
    r"(?:[\W_]*|\s*[.):\]–—-][\W_]*(?:\w\S*\s+){2,}\w.*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Tolerance:
    """A number is right within ``atol + rtol * abs(expected)``."""

    rtol: float = 1e-6
    atol: float = 1e-9
    ignore_case: bool = False
    ignore_spaces: bool = False
    """Those before and after a text."""
    labels: str = ""
    """Of rows and columns: "required", "free", or by default the solution's if there are any."""
    order: str = ""
    """Of rows: "required", "free", or by default free if they have names."""
    is_letter: bool = False
    """The answer is an option of a multiple choice."""

    def margin(self, expected: float) -> float:
        margin = self.atol + self.rtol * abs(expected)
        # Unless the author says otherwise, a large count or an id is never one out.
        is_default = (self.rtol, self.atol) == (Tolerance.rtol, Tolerance.atol)
        return min(margin, 0.5) if is_default and expected % 1 == 0 else margin

    def fold(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text.strip() if self.ignore_spaces else text)
        return text.casefold() if self.ignore_case else text

    def fold_label(self, label: str) -> str:
        """A month, as text, labels the same row as its first day."""
        return f"{label}-01" if re.fullmatch(r"\d{4}-\d\d", label) else self.fold(label)

    def accepts(self, got: Value, expected: Value) -> bool:
        """For two single values."""
        match got, expected:
            case _ if is_missing(expected):
                return is_missing(got)
            case bool() | float(), bool():
                return got == expected
            case bool() | float(), float():
                if math.isinf(expected):
                    return got == expected
                return abs(got - expected) <= self.margin(expected)
            case str(), str() if self.is_letter:
                return letter(got) == letter(expected) != ""
            case str(), str():
                return self.fold(got) == self.fold(expected)
            case Tagged(), Tagged():
                return got == expected and got.tag != "other"
        return False


def letter(text: str) -> str:
    """The option of a multiple choice that `text` names, or nothing.

    >>> [letter(text) for text in ("c", "(C)", "Option c.", "C) It grows for ever", "A or C")]
    ['C', 'C', 'C', 'C', '']
    """
    found = _LETTER.fullmatch(unicodedata.normalize("NFKC", text[:300]).casefold())
    return found[1].upper() if found else ""
