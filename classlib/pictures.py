"""Keep the pictures that notebooks store small."""

import io

from PIL import Image


def compact_png(png: bytes) -> tuple[bytes, dict[str, int]]:
    """Reduce a double-density PNG to 256 colours. Also returns its size in CSS pixels."""
    picture: Image.Image = Image.open(io.BytesIO(png))
    if picture.mode == "RGBA" and picture.getchannel("A").getextrema() == (255, 255):
        picture = picture.convert("RGB")
    reduced = picture.quantize(256, method=Image.Quantize.FASTOCTREE)
    if picture.mode == "RGB":
        # Averaging leaves the background just off white, which shows on a white page.
        reduced.putpalette([255 if level > 252 else level for level in reduced.getpalette() or []])
    small = io.BytesIO()
    reduced.save(small, format="png")
    return small.getvalue(), {"width": picture.width // 2, "height": picture.height // 2}
