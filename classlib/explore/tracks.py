"""How long each slider is, in notebooks and on the site.

A browser's own is 129 pixels long. Dragging reaches every value only if each has a pixel or more,
so the sliders with most values are longest.
"""

TRACK_STYLE = """
.vega-bind input[type="range"] { width: 230px; }
.vega-bind input[type="range"]:is([name="k"], [name="b0"]) { width: 430px; }
.vega-bind input[type="range"][name="specificity"] { width: 630px; }
"""
