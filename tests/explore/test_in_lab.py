"""The sliders in a real JupyterLab, in its dark theme, with no kernel."""

import json

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from sklearn.datasets import make_moons

from classlib import explore, load_heart
from tests.browsing import TOO_SHORT, jupyter_lab

KERNEL = {"name": "python3", "display_name": "Python 3"}

# Text that is cut off by the chart's edge, too small for a slide, pale, or not a number.
FAULTY_TEXT = """chart => {
  const box = chart.getBoundingClientRect();
  return [...chart.querySelectorAll("text")].filter(text => {
    const at = text.getBoundingClientRect(), style = getComputedStyle(text);
    const inAxis = text.closest(".role-axis");
    return text.textContent && (at.left < box.left || at.right > box.right || at.top < box.top
      || at.bottom > box.bottom || parseFloat(style.fontSize) < 16
      || (inAxis && style.fill == "rgb(255, 255, 255)")
      || /NaN|Infinity|null|^undefined/.test(text.textContent));
  }).map(text => text.textContent);
}"""
GEOMETRY = """chart => [...chart.querySelectorAll(".role-mark > path, .role-mark > line")]
  .map(mark => mark.getAttribute("d") + mark.getAttribute("transform")).join()"""


def every_slider():
    heart = load_heart()
    x, y = heart["MaxHR"], heart["AHD"]
    return [
        explore.neighbours(x, y),
        explore.logistic_curve(x, y),
        explore.logistic_curve(x, y, "midpoint"),
        explore.descent(x, y),
        explore.three_scales(6.325, -0.0434, x),
        explore.regularisation(*make_moons(100, noise=0.3, random_state=0)),
        explore.softmax(),
        explore.screening(),
        explore.threshold(y, 1 - x / 250),
    ]


@pytest.fixture
def saved_notebook(tmp_path, monkeypatch):
    cells = []
    for slider in every_slider():
        data, metadata = slider._repr_mimebundle_(exclude=["image/png"])
        output = nbformat.v4.new_output("display_data", data, metadata=metadata)
        cells.append(nbformat.v4.new_code_cell(outputs=[output]))
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "sliders.ipynb")
    NotebookNotary(data_dir=str(tmp_path)).sign(notebook)

    settings = {
        "apputils-extension/themes": {"theme": "JupyterLab Dark"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }
    for name, values in settings.items():
        path = tmp_path / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(tmp_path / "settings"))
    return "lab/tree/sliders.ipynb"


def dragged_values(page, name, start, end):
    """The values met on a drag between two pixels, counted from the left or else the right."""
    control = page.get_by_role("slider", name=name)
    box, value, met = control.bounding_box(), control.input_value(), set()
    left, middle = round(box["x"] + box["width"] * (start < 0)), box["y"] + box["height"] / 2
    page.mouse.move(left + start, middle)
    page.mouse.down()
    for pixel in range(start, end):
        page.mouse.move(left + pixel, middle)
        met.add(control.input_value())
    page.mouse.up()
    control.fill(value)
    return met


def test_every_control_moves_its_figure_with_the_server_gone(saved_notebook, tmp_path, page):
    page.set_viewport_size({"width": 1280, "height": 5000})
    command = ("classlib", "lab", "--staff", f"--NotebookNotary.data_dir={tmp_path}")
    with jupyter_lab(tmp_path, command) as url:
        page.goto(url(saved_notebook))
        page.wait_for_function("document.querySelectorAll('.vega-bindings').length == 9")
        page.get_by_role("slider", name="neighbours k").press("ArrowRight")
        page.get_by_text("of the 11 nearest").wait_for()
        assert page.evaluate(TOO_SHORT) == []
        assert {"2", "5", "8"} <= dragged_values(page, "neighbours k", 8, 30)
        assert {"0.97", "0.999"} <= dragged_values(page, "specificity", -50, 0)
        page.context.set_offline(True)
    # Lab may cover the page to say that it has lost the server.
    page.add_style_tag(content=".jp-Dialog { display: none }")
    assert page.locator("body").get_attribute("data-jp-theme-light") == "false"

    moved = 0
    for figure in page.locator(".vega-embed").all():
        chart = figure.locator("svg.marks")
        assert len(figure.get_attribute("aria-label")) > 80
        assert figure.bounding_box()["height"] <= 440
        assert chart.bounding_box()["width"] <= 830
        for control in figure.get_by_role("slider").all():
            start, pictures = control.input_value(), set()
            for end in ("min", "max"):
                control.fill(f"{float(control.get_attribute(end)):g}")
                pictures.add(chart.evaluate(GEOMETRY))
                assert chart.evaluate(FAULTY_TEXT) == []
            assert len(pictures) == 2, control.get_attribute("name")
            control.fill(start)
            moved += 1
    assert moved == 20
