"""Show sliders where nothing can draw their picture, and on Colab, which has no Vega-Lite."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

from classlib.host.libraries import on_colab

SLIDER = "application/vnd.vegalite.v5+json"

# The picture stays until the chart is drawn, and for good if the scripts cannot be fetched.
_ON_COLAB = """<div id="{id}">{picture}</div>
<script type="module">
for (const name of ["vega@5", "vega-lite@5", "vega-embed@6"]) {{
  const src = `https://cdn.jsdelivr.net/npm/${{name}}`, script = document.createElement("script");
  await new Promise((onload, onerror) =>
    document.head.append(Object.assign(script, {{src, onload, onerror}})));
}}
vegaEmbed("#{id}", ...{arguments});
</script>"""


def picture_name(spec: dict[str, Any]) -> str:
    """Names a slider's saved picture by its labels, axes and starting values.

    Fitted values and last digits differ between machines, so they are left out.
    """
    rows = [table.count("\n") for table in spec.get("datasets", {}).values()]
    controls = [param for param in spec.get("params", []) if "bind" in param]
    text = json.dumps(spec | {"datasets": rows, "params": controls}, sort_keys=True)
    rounded = re.sub(r"\d\.\d{6,}", lambda number: f"{float(number[0]):.4f}", text)
    return sha256(rounded.encode()).hexdigest()[:16] + ".png"


def show_sliders(pictures: Path) -> None:
    """Display each slider with its picture from `pictures`, if it is one of the course's own."""
    from IPython import get_ipython

    def formats(slider: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = slider._repr_mimebundle_()
        saved = pictures / picture_name(slider.spec)
        if "image/png" not in data and saved.is_file():
            data["image/png"] = png = saved.read_bytes()
            width = int.from_bytes(png[16:20], "big") // 2  # it has twice the screen's density
            metadata["image/png"] = {"width": width, "alt": slider.spec["description"]}
        if on_colab():
            data["text/html"] = _colab_html(data, metadata)
        return data, metadata

    if shell := get_ipython():
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type_by_name("classlib.explore.slider", "Slider", formats)


def _colab_html(data: dict[str, Any], metadata: dict[str, Any]) -> str:
    picture = ""
    if png := data.get("image/png"):
        width = metadata["image/png"]["width"]
        picture = f'<img width="{width}" src="data:image/png;base64,{b64encode(png).decode()}">'
    arguments = json.dumps([data[SLIDER], metadata[SLIDER]["embed_options"]])
    return _ON_COLAB.format(
        id=f"slider-{uuid4().hex}", picture=picture, arguments=arguments.replace("<", r"\u003c")
    )
