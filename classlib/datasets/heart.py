"""The Cleveland heart disease data."""

from pathlib import Path

import pandas as pd

_FOLDER = Path(__file__).parent


def load_heart() -> pd.DataFrame:
    """Return the 303 patients of the Cleveland heart disease study.

    ``AHD`` (``"No"`` or ``"Yes"``) is the response. ``Ca`` lacks 4 values and ``Thal`` 2.
    `heart_dictionary` explains every column.

    The data are by Janosi, Steinbrunn, Pfisterer and Detrano (1989), UCI Machine Learning
    Repository, doi:10.24432/C52P4X, under CC BY 4.0.

    Examples
    --------
    >>> load_heart().shape
    (303, 14)
    """
    return pd.read_csv(_FOLDER / "heart.csv")


def heart_dictionary() -> pd.DataFrame:
    """Return the meaning and the values of each column of `load_heart`.

    Examples
    --------
    >>> heart_dictionary().loc["MaxHR", "values"]
    'beats per minute'
    """
    return pd.read_csv(_FOLDER / "heart_dictionary.csv", index_col="column")
