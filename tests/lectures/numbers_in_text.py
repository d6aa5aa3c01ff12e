"""Find the numbers that a lecture's prose quotes, and those that its code and outputs back."""

import re

from tests.lectures.running import outputs

NUMBER = re.compile(r"(?<![\w.])[−-]?\d+(?:[,_]\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?")
NOT_QUANTITIES = re.compile(r"\]\([^)]*\)|Speaker note \([^)]*\)|\(1989\)|doi:\S+|CC BY 4\.0")


def value(written):
    number = float(re.sub("[,_%]", "", written).replace("−", "-"))
    return number / 100 if written.endswith("%") else number


def last_digit(written):
    """One unit in the last digit: 0.01 for both "0.46" and "46%"."""
    places = len(written.rstrip("%").partition(".")[2])
    return 10.0 ** -(places + 2 * written.endswith("%"))


def rounds_to(number, written):
    """Prose may carry the sign in words, so an unsigned figure matches either sign."""
    signed = number if written[0] in "−-" else abs(number)
    return abs(signed - value(written)) <= last_digit(written) * 0.500001


def prose(cells):
    """The Markdown, speaker notes included, and the alt text."""
    return "\n".join(
        cell.source if cell.cell_type == "markdown" else cell.metadata.get("alt", "")
        for cell in cells
    )


def quoted(cells):
    """Every decimal and percentage in the prose, and every whole number above ten."""
    found = NUMBER.findall(NOT_QUANTITIES.sub("", prose(cells)))
    return {each for each in found if last_digit(each) < 1 or abs(value(each)) > 10}


def computed(cells):
    texts = [cell.source for cell in cells if cell.cell_type == "code"]
    for output in outputs(cells):
        if "image/png" not in output.get("data", {}):
            texts.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return numbers_in("\n".join(texts))


def numbers_in(text):
    return {value(each) for each in NUMBER.findall(text)}


def sections(cells):
    """The cells from each ``##`` heading to the next, by heading."""
    found, heading = {}, "Opening"
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            heading = cell.source.splitlines()[0].removeprefix("## ")
        found.setdefault(heading, []).append(cell)
    return found


def unsupported(cells, given=()):
    """Each quoted number that is no rounding of one in its own section, or of one `given`."""
    return [
        (heading, written)
        for heading, section in sections(cells).items()
        for known in [computed(section) | set(given)]
        for written in sorted(quoted(section))
        if not any(rounds_to(number, written) for number in known)
    ]
