"""Pay once, before any fork, for imports and for the first call of slow libraries."""

import sys
from contextlib import suppress

from classlib.checks.probe import load_givens, silenced
from classlib.grading.run.inside.shell import NotebookShell

# Run only where the assignment itself has loaded the module. None changes a setting.
_FIRST_CALLS = {
    "pandas": """
import pandas as pd
table = pd.DataFrame({"x": [0.0, 1.0], "y": ["a", "b"]})
format(table), format(table.describe()), format(table.groupby("y").x.mean())
""",
    "matplotlib.pyplot": """
import matplotlib.pyplot as plt
figure, axes = plt.subplots()
axes.plot([0, 1], label="$x$"), axes.legend(), axes.set_title("x")
format(figure)
plt.close(figure)
""",
    "sklearn.linear_model": """
from sklearn.linear_model import LogisticRegression
format(LogisticRegression().fit([[0], [1]], [0, 1]))
""",
    "sklearn.neighbors": """
from sklearn.neighbors import KNeighborsClassifier
KNeighborsClassifier(1).fit([[0], [1]], [0, 1]).score([[0], [1]], [0, 1])
""",
    "statsmodels.formula.api": """
import pandas as pd, statsmodels.formula.api as smf
table = pd.DataFrame({"x": [0, 1, 2, 3], "y": [0, 1, 0, 1]})
format(smf.logit("y ~ x", table).fit(disp=0).summary())
""",
}


def warm_up(shell: NotebookShell, imports: list[str], setups: list[str]) -> None:
    """A failure here is passed over: the cell that meets it again will report it."""
    with silenced():
        for statement in imports:
            with suppress(Exception):
                exec(statement, {})
        for setup in setups:
            with suppress(Exception):
                load_givens(setup)
        for module, code in _FIRST_CALLS.items():
            if module in sys.modules:
                with suppress(Exception):
                    exec(code, {"format": shell.mime_bundle})
