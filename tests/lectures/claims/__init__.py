"""What each lecture says in words, as expressions over its own variables. A module holds:

FURTHER_WORK, code run after the lecture's last cell. It repeats on many seeds or splits whatever
the lecture shows on one.
WORKED, the figures that prose quotes and the section does not print. Each must be a rounding of its
expression. A number written inside an expression is one of the example's inputs.
CHOSEN, the other inputs, and the options of a question: numbers that no result decides.
CLAIMS, statements about a result or a picture, with the conditions that make them true.
"""

from importlib import import_module

from tests.lectures.running import NAMES

_MODULES = {name: import_module(f"{__name__}.{name[3:]}") for name in NAMES}
FURTHER_WORK, WORKED, CHOSEN, CLAIMS = (
    {name: getattr(module, table) for name, module in _MODULES.items()}
    for table in ("FURTHER_WORK", "WORKED", "CHOSEN", "CLAIMS")
)
