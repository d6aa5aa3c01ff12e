import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from classlib import load_heart


@pytest.fixture(autouse=True)
def close_figures():
    with mpl.rc_context():
        yield
    plt.close("all")


@pytest.fixture
def heart():
    return load_heart().assign(y=lambda data: (data["AHD"] == "Yes").astype(int))
