import numpy as np
import pytest
from matplotlib.colors import to_rgb
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs, make_circles
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from classlib import plot_boundary
from classlib.plots.style import CLASS_COLOURS

pytestmark = pytest.mark.filterwarnings("error")


def painted_classes(ax, points):
    """Which class's colour the finished picture has at each point."""
    for line in ax.lines:
        line.set_visible(False)
    for patch in ax.patches:
        patch.set_linewidth(0)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    across, up = ax.transData.transform(np.asarray(points, dtype=float)).astype(int).T
    inks = 1 - np.array([to_rgb(colour) for colour in CLASS_COLOURS])
    return ((1 - pixels[up, across]) @ (inks.T / np.linalg.norm(inks, axis=1))).argmax(axis=1)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (SVC(), make_circles(200, noise=0.1, factor=0.4, random_state=0)),
        (KNeighborsClassifier(1), make_blobs(200, cluster_std=2, random_state=0)),
        (DecisionTreeClassifier(max_depth=4), make_blobs(200, centers=4, random_state=1)),
        (GridSearchCV(LogisticRegression(), {"C": [1]}), make_blobs(200, random_state=0)),
        (
            FixedThresholdClassifier(LogisticRegression(), threshold=0.9),
            make_blobs(200, centers=2, cluster_std=2, random_state=0),
        ),
    ],
)
def test_the_picture_shows_what_the_model_predicts(model, data):
    X, y = data
    ax = plot_boundary(model.fit(X, y), X, y)
    points = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (2000, 2))
    assert np.mean(painted_classes(ax, points) == model.predict(points)) > 0.985


def test_an_island_smaller_than_the_first_grid_is_found():
    ring = 0.012 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    X = np.vstack([[0.512, 0.512], 0.512 + ring, [[0, 0], [1, 1]]])
    y = [1, 0, 0, 0, 0, 0, 0]
    ax = plot_boundary(KNeighborsClassifier(1).fit(X, y), X, y)
    assert painted_classes(ax, X).tolist() == y


def test_columns_are_matched_by_name(heart):
    scale = make_column_transformer((StandardScaler(), ["Age", "MaxHR"]))
    model = make_pipeline(scale, LogisticRegression()).fit(heart[["Age", "MaxHR"]], heart["y"])
    swapped = heart[["MaxHR", "Age"]]
    ax = plot_boundary(model, swapped, heart["AHD"])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("MaxHR", "Age")
    assert np.mean(painted_classes(ax, swapped) == model.predict(heart)) > 0.98


def test_a_class_missing_from_the_rows_keeps_its_colour():
    X, codes = make_blobs(60, cluster_std=0.2, random_state=0)
    y = np.array(["a", "b", "c"])[codes]
    ax = plot_boundary(LogisticRegression().fit(X, y), X[y != "a"], y[y != "a"])
    assert [len(line.get_xdata()) for line in ax.lines] == [0, 20, 20]
    assert painted_classes(ax, X[y != "a"]).tolist() == codes[y != "a"].tolist()


def test_unusable_models_and_data_are_refused(heart):
    X, y = heart[["Age", "MaxHR"]], heart["y"]
    fitted = LogisticRegression().fit(X, y)
    many = heart["Age"] % 8
    for model, data, labels, message in [
        (make_pipeline(StandardScaler(), SVC()), X, y, "Pipeline is not fitted"),
        (LinearRegression().fit(X, y), X, y, "not a classifier"),
        (fitted, heart[["Age", "Chol"]], y, "fitted on 'Age', 'MaxHR'"),
        (fitted, heart[["Age", "Ca"]], y, "'Ca' of X has missing values in 4"),
        (fitted, X, y[:10], "X has 303 rows but y has 10"),
        (fitted, X, heart["ChestPain"], "Pass y as the model was given it"),
        (SVC().fit(X, many), X, many, "8 classes"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            plot_boundary(model, data, labels)
