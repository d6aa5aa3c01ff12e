"""Page through a deck as a presenter does, with no network, and inspect each finished slide."""

from pathlib import Path

FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")
FAULTS_IN_LAB = Path(__file__).with_name("faults_in_lab.js").read_text(encoding="utf-8")
OPEN_ANSWERS = "document.querySelectorAll('details[open]').length"
DRAWN = "[...document.querySelectorAll('.slider')].every(each => each.querySelector('input'))"


def open_offline(page, path, query=""):
    """Open a file. Returns a list that gathers failed scripts and requests for the network."""
    trouble = []
    page.context.set_offline(True)
    page.on("pageerror", lambda error: trouble.append(f"script failed: {error}"))
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.on("requestfailed", lambda request: trouble.append(f"could not load {request.url[:80]}"))
    page.goto(path.as_uri() + query)
    wait_until_drawn(page)
    return trouble


def wait_until_drawn(page):
    page.wait_for_function(f"(!window.Reveal || Reveal.isReady()) && {DRAWN}")
    page.evaluate("Promise.all([...document.fonts].map(font => font.load())).then(() => {})")


def walk(page):
    """Yields each slide's number, heading and faults, with all its steps and answers shown."""
    for number in range(1, page.evaluate("Reveal.getTotalSlides()") + 1):
        assert page.evaluate(OPEN_ANSWERS) == 0, f"slide {number} starts with an answer open"
        for _ in range(
            page.evaluate("document.querySelectorAll('section.present .fragment').length")
        ):
            page.keyboard.press("ArrowRight")
        place, heading = page.evaluate(
            "[Reveal.getIndices().h, Reveal.getCurrentSlide().innerText.trim().split('\\n')[0]]"
        )
        assert place + 1 == number
        yield number, heading, page.evaluate(FAULTS)
        page.keyboard.press("ArrowRight")


def walk_twice_with_jumps(page):
    """Rehearse, go Home, present, then jump about. No slide may start with an answer open."""
    asking = page.evaluate(
        "Reveal.getSlides().flatMap((s, i) => s.querySelector('details') ? i : [])"
    )
    assert len(asking) > 1
    for _ in range(2):
        page.keyboard.press("Home")
        assert page.evaluate(OPEN_ANSWERS) == 0
        assert [slide for slide in walk(page) if slide[2]] == []
    for target in reversed(asking):
        page.keyboard.press("o")
        for _ in range(page.evaluate("Reveal.getIndices().h") - target):
            page.keyboard.press("ArrowLeft")
        page.keyboard.press("o")
        assert page.evaluate(f"[Reveal.getIndices().h, {OPEN_ANSWERS}]") == [target, 0]
    page.keyboard.press("End")
    page.evaluate(f"Reveal.slide({asking[0]})")
    assert page.evaluate(OPEN_ANSWERS) == 0


def move_slider(page, figure):
    """Click the first slider near an end, as a mouse would, and wait for the chart to change."""
    control, chart = figure.locator("input[type=range]").first, figure.locator("svg.marks")
    before = chart.inner_html()
    near_start = control.evaluate("input => input.value - input.min < input.max - input.value")
    box = control.bounding_box()
    across = 0.85 if near_start else 0.15
    control.click(position={"x": box["width"] * across, "y": box["height"] / 2})
    page.wait_for_function(
        "([svg, was]) => svg.innerHTML != was", arg=[chart.element_handle(), before]
    )


def present_in_lab(page, url, cells):
    """Open a lecture, run it all and start the deck, as docs/presenting.md says."""
    page.goto(url)
    page.get_by_text("| Idle").wait_for()
    # Lab adds a long notebook's cells to the page a few at a time.
    page.locator(".jp-Notebook .jp-Cell").nth(cells - 1).wait_for(state="attached")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    page.locator(".vega-embed input").first.wait_for(state="attached")
    page.wait_for_function("!document.querySelector('.jp-Notebook').textContent.includes('[*]:')")
    page.locator(".jp-Notebook h1").click()
    page.get_by_title("Toggle Deck").click()
    page.locator(".jp-Deck .jp-deck-mod-visible h1").wait_for()


def walk_in_lab(page):
    """Yields the cells and faults of each finished slide. Every press must show something new."""
    before = None
    while (now := page.evaluate(FAULTS_IN_LAB)) != before:
        before = now
        if not now["unfinished"]:
            yield now["indexes"], now["faults"]
        page.keyboard.press("ArrowRight")
