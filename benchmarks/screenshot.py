"""Makes docs/images/explorer.png: python benchmarks/screenshot.py [options of `explicans serve`]"""

import io
import sys
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from explorer import opened, served
from PIL import Image

STATE = {
    "premise": "A girl in a yellow raincoat is splashing in a puddle.",
    "hypothesis": "The girl is wearing a blue swimsuit.",
    "end": "neutral",
    "at": 10,
}


def in_few_colours(image, exact=16):
    """The commonest colours are kept as they are, or the page would take the tint of a card."""
    rough = image.quantize(256 - exact, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    pixels, indices, palette = np.array(image), np.array(rough), rough.getpalette()
    for _, colour in sorted(image.getcolors(indices.size), reverse=True)[:exact]:
        indices[(pixels == colour).all(2)] = len(palette) // 3
        palette += colour
    rough.frombytes(indices.tobytes())
    rough.putpalette(palette)
    return rough


if __name__ == "__main__":
    settings = {"viewport": {"width": 1200, "height": 400}, "device_scale_factor": 1.5}
    with served(*sys.argv[1:]) as (address, _), opened(**settings) as page:
        page.goto(f"{address}#explain?{urlencode(STATE)}")
        page.locator("#samples .body > *, .error").first.wait_for()
        if page.locator(".error").count():
            sys.exit(page.locator(".error").first.inner_text())
        image = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
    path = Path(__file__).parents[1] / "docs" / "images" / "explorer.png"
    in_few_colours(image).save(path, optimize=True)
    print(f"wrote {path}, {path.stat().st_size // 1_000} kB")
