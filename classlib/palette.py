"""Colours and markers that plots and sliders share. The hues are Okabe and Ito's."""

CLASS_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")
CLASS_MARKERS = ("o", "^", "s", "D", "v", "P", "X")

INK = "#222222"
MUTED = "#666666"
FAINT = "#DDDDDD"

# Curves belong to models, so they keep clear of the two colours that mean No and Yes.
MODEL_COLOURS = (INK, "#009E73", "#AA4499", "#B8860B", "#56B4E9", "#888888")
