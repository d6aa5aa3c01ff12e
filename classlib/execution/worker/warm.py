"""Pay once, before any fork, for imports and for the first call of slow libraries."""

import sys
from collections.abc import Iterable
from contextlib import suppress

from classlib.execution.worker.shell import NotebookShell

# Run only where the assignment itself has loaded the module. None changes a setting.
_FIRST_CALLS = {
    "pandas": """
import pandas as pd
table = pd.DataFrame({"x": [0.0, 1.0], "y": ["a", "b"]})
format(table), format(table.describe()), format(table.groupby("y").x.mean())
table.merge(table).pivot_table("x", "y", table.y.str.lower().rename("z"))
""",
    "matplotlib.pyplot": """
import matplotlib.pyplot as plt
figure, axes = plt.subplots()
axes.plot([0, 1], label="$x$"), axes.legend(), axes.set_title("x")
axes.hist([0, 1]), axes.scatter([0], [1])
format(figure)
plt.close(figure)
from IPython.core.pylabtools import find_gui_and_backend
find_gui_and_backend("inline"), shell.find_line_magic("matplotlib"), shell.find_line_magic("run")
""",
    "sklearn.linear_model": """
from sklearn.linear_model import LogisticRegression
format(LogisticRegression().fit([[0], [1]], [0, 1]))
""",
    "sklearn.neighbors": """
from sklearn.neighbors import KNeighborsClassifier
for search in ("kd_tree", "brute"):
    KNeighborsClassifier(1, algorithm=search).fit([[0.0], [1.0]], [0, 1]).score([[0.0]], [0])
""",
    "sklearn.model_selection": """
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
table = pd.DataFrame({"x": [0.0, 1.0, 2.0, 3.0], "y": [0, 1, 0, 1]})
cross_val_score(DummyClassifier(), table[["x"]], table.y, cv=2)
""",
    "statsmodels.formula.api": """
import pandas as pd, statsmodels.formula.api as smf
table = pd.DataFrame({"x": [0, 1, 2, 3], "y": [0, 1, 0, 1]})
format(smf.logit("y ~ x", table).fit(disp=0).summary())
""",
}


def warm_libraries(shell: NotebookShell, imports: Iterable[str]) -> None:
    """A failure here is passed over: the cell that meets it again will report it."""
    for statement in imports:
        with suppress(Exception):
            exec(statement, {})
    for module in list(_FIRST_CALLS):
        if module in sys.modules:
            with suppress(Exception):
                exec(_FIRST_CALLS.pop(module), {"format": shell.mime_bundle, "shell": shell})
    shell.mime_bundle([0, 0.5, "", {"": ()}])


def warm_checks(setups: Iterable[str]) -> None:
    for setup in setups:
        from classlib.checks import notebook, probe  # noqa: F401

        with suppress(Exception):
            probe.load_givens(setup)
