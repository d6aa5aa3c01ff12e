import base64
import io
import subprocess
import sys

import nbformat
from nbclient import NotebookClient
from PIL import Image

SET_UP = """
from classlib import *
use_style()
import statsmodels.formula.api as smf
from sklearn.neighbors import KNeighborsClassifier
heart = load_heart()
X, y = heart[["Age", "MaxHR"]], (heart["AHD"] == "Yes").astype(int)
fit = smf.logit("y ~ Age + MaxHR + ChestPain", heart.assign(y=y)).fit(disp=False)
title = "A title that runs to about the length of a full sentence"
"""
FIGURES = [
    "plot_binary(X['MaxHR'], y, {'flat': lambda x: 0.5}, title=title);",
    "plot_boundary(KNeighborsClassifier(1).fit(X, y), X, y, title=title);",
    "plot_forest(odds_ratio_table(fit), title=title);",
    "plot_roc(y, {'logistic regression': fit.predict()}, title=title);",
    "import matplotlib.pyplot as plt; plt.colorbar(plt.scatter(y, y, c=y)); plt.tight_layout()",
]


def test_in_a_notebook_each_figure_is_small_sharp_opaque_and_fits_a_slide():
    cells = [nbformat.v4.new_code_cell(source) for source in [SET_UP, *FIGURES]]
    set_up, *drawn = NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute().cells
    assert set_up.outputs == []
    for cell in drawn:
        (output,) = cell.outputs
        size, stored = output.metadata["image/png"], output.data["image/png"]
        picture = Image.open(io.BytesIO(base64.b64decode(stored))).convert("RGBA")
        assert size["width"] <= 900
        assert size["height"] <= 400
        assert picture.width // 2 == size["width"]
        assert picture.getpixel((0, 0)) == (255, 255, 255, 255)
        assert len(stored) < 100_000


def test_importing_a_helper_loads_no_modelling_library():
    code = (
        "import sys; from classlib import plot_binary, use_style, confusion_table, explore; "
        "explore.logistic_curve([1, 2, 3], [0, 1, 0]); use_style(); "
        "print(*{'sklearn', 'scipy', 'statsmodels', 'seaborn', 'vl_convert'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
