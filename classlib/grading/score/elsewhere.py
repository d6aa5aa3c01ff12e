"""What else a student handed in, within the notebook, that could be an answer."""

from collections.abc import Iterator

from classlib.assignment import code
from classlib.assignment.model import SourceCell
from classlib.grading.repair.notebook import RepairedNotebook
from classlib.grading.score.dependencies import needed_names

_FEWEST_WORDS = 5


def code_not_run(repaired: RepairedNotebook, graded: SourceCell) -> Iterator[str]:
    """Lines that may belong to an answer, but are in a text cell or cut off from the rest."""
    needed, given = needed_names(repaired, graded), repaired.source.lines
    prose = {line for cell in repaired.source.cells if not cell.is_code for line in cell.lines}
    for cell in repaired.cells:
        lines = () if cell.is_code else (line for line in cell.lines if line not in prose)
        yield from (line for line in lines if code.seems_to_bind(line.strip()) & needed)
    whole = (c for c in repaired.cells if c.is_code and not code.is_indented(c.text))
    known = given.union(*(cell.lines for cell in whole))
    for saved in repaired.handed_in if repaired.repairs else ():
        yield from (s for s in code.lines(saved.text) if code.is_indented(s) and s not in known)


def text_beside(repaired: RepairedNotebook, test: SourceCell) -> Iterator[str]:
    """The text cells that the student added around an answer and its test."""
    first = min(map(repaired.position, [test, *repaired.source.answers_for(test)]))
    beside = repaired.cells[max(first - 1, 0) : repaired.position(test) + 2]
    return (cell.text for cell in beside if not (cell.origin or cell.is_code))


def other_writing(repaired: RepairedNotebook, blank: SourceCell) -> Iterator[str]:
    """All that could be the answer which a question for a person seems to lack."""
    if blank.is_code:  # what stands above the first question's text is set-up
        first = next(n for n, cell in enumerate(repaired.cells) if cell.is_answer)
        yield from (c.work for c in repaired.cells[max(first - 1, 0) :] if c.work and not c.origin)
        yield from code_not_run(repaired, blank)
        return
    known = repaired.source.lines.union(*(code.lines(c.solution) for c in repaired.source.cells))
    # Another written answer could hold this one too, unless it is a single paragraph.
    written = (code.lines(text) for cell, text in repaired.answers.items() if not cell.is_code)
    known = known.union(*(lines for lines in written if len(lines) == 1))
    run = {line: cell for cell in repaired.cells if cell.is_code for line in cell.lines}
    for saved in (saved for saved in repaired.handed_in if not saved.is_as_released):
        for line in (line for line in code.lines(saved.text) if line not in known):
            cell = run.get(line) or saved
            sentences = filter(_is_sentence, code.remarks(cell.text))
            if cell.kind != "code" or any(s in line or line.strip() in s for s in sentences):
                yield line


def _is_sentence(text: str) -> bool:
    words = sum(any(map(str.isalpha, word)) for word in text.split())
    # Scripts that have no spaces spend about two characters on a word.
    return words + sum(not letter.isascii() for letter in text) / 2 >= _FEWEST_WORDS
