"""What the source tells a marker of each question: its title, prompt, model answer and rubric."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from classlib.assignment.model import Assignment, Role, SourceCell, SourceNotebook

RELEASE_TAG = "show-model-answer"

_DELIMITER = re.compile(r"(?m)^.*\b(BEGIN|END) (SOLUTION|MARK SCHEME)\b.*\n?")
_BULLET = re.compile(r"( *)(?:[-*+]|\d+[.)]) +(?:\[[ x]\] +)?(.*)")
_RUBRIC = re.compile(
    r"(?i)[#*_ ]*(?:(?:grading |marking )?rubric|mark(?:ing)? scheme)(?: *\(.*?\))?"
    r"[*_ ]*(?:[.:][*_ ]*|$)"
)
_MODEL = re.compile(r"(?i)\A[#*_\s]*model answer[*_]*(?:[.:][*_]*|\n)\s*")
_NUMBER = r"(?P<number>[-+−–]?(?:\d*[.,]?\d+|\d?½|1/2))"
_UNIT = r" ?(?:points?|pts?|marks?)\b\.?"
# The points stand after the words or before them. Under a Rubric heading they need no unit.
_PLACES = (
    r"(?P<words>.+?) *[*_]{{0,2}}[(\[]{number}{unit}[)\]][*_.]*",
    r"[*_]*[(\[]{number}{unit}[)\]][*_]* *[-–—:]? *(?P<words>.+)",
    r"[*_]*{number}{unit}[*_]*(?::[*_]*| [-–—]| for) +(?P<words>.+)",
    r"(?P<words>.+?)(?::| [-–—]) +[*_]*{number}{unit}[*_.]*",
)
_HEADING = re.compile(r"(?m)^(#{1,6}) +(.+?)[ #]*$")
_OWN_NUMBER = re.compile(r"(\w+\.? )?\(?\d|\w+ \(?([A-Za-z]|[IVX]+)(\W|$)(?<![ ])|\(?[a-z]\)")


@dataclass(frozen=True)
class Criterion:
    text: str
    points: float


@dataclass(frozen=True)
class Guide:
    """All but the title is Markdown."""

    title: str
    prompt: str
    model: str = ""
    note: str = ""
    """What stands around the rubric's list. It is for markers only."""
    rubric: tuple[Criterion, ...] = ()
    shows_model: bool = False
    """Whether the author has released the model answer to students."""


@lru_cache(maxsize=4)
def guides(assignment: Assignment) -> dict[str, Guide]:
    """Each question's guide, by the question's name."""
    headings = {name: _heading(*place) for name, place in assignment.graded.items()}
    uses, found = Counter(headings.values()), {}
    for number, (name, (source, cell)) in enumerate(assignment.graded.items(), 1):
        title = headings[name] or name
        title += f" ({name})" * (title != name and uses[title] > 1)
        title = title if _OWN_NUMBER.match(headings[name]) else f"Question {number}: {title}"
        prompt = "\n\n".join(part.given for part in _prompt(source, cell))
        prompt = re.sub(r"\A(-{3,}\s+)?#+ .*\s*", "", prompt.strip())  # the title stands for it
        found[name] = _with_solution(Guide(title, prompt), source, cell)
    return found


def split_rubric(text: str) -> tuple[str, str, tuple[Criterion, ...]]:
    r"""The model answer, the note to markers, and the list items that have points.

    >>> split_rubric("Yes.\n\n**Rubric.** Be kind.\n\n- Agrees. (1.5 points)")
    ('Yes.', 'Be kind.', (Criterion(text='Agrees.', points=1.5),))
    """
    lines = text.expandtabs(4).splitlines()
    start = next((n for n, line in enumerate(lines) if _RUBRIC.match(line)), None)
    model, items = lines[: start or 0], []
    note: list[str] = []
    if start is not None:
        lines = [_RUBRIC.sub("", lines[start], count=1), *lines[start + 1 :]]
    for block in _blocks(lines):
        if item := _criterion(block, needs_unit=start is None):
            items.append(item)
        else:
            (model if start is None and not items else note).extend(block)
    return _MODEL.sub("", "\n".join(model)).strip(), "\n".join(note).strip(), tuple(items)


def _blocks(lines: list[str]) -> list[list[str]]:
    """The lines, with those of one list item together. An item with points starts anew."""
    blocks: list[list[str]] = []
    for line in lines:
        above = blocks and _BULLET.match(blocks[-1][0])
        bullet = _BULLET.match(line)
        is_detail = above and bullet and len(bullet[1]) > len(above[1]) and not _criterion([line])
        if above and line.strip() and (is_detail or not bullet):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _criterion(block: list[str], needs_unit: bool = True) -> Criterion | None:
    if not (bullet := _BULLET.match(block[0])):
        return None
    lines = [bullet[2].strip(), *map(str.strip, block[1:])]
    unit = _UNIT if needs_unit else f"(?:{_UNIT})?"
    for end in range(len(lines), 0, -1):  # details may follow the line that has the points
        for place in _PLACES:
            pattern = place.format(number=_NUMBER, unit=unit)
            if found := re.fullmatch(pattern, " ".join(lines[:end]), re.IGNORECASE):
                number = re.sub(
                    "½|1/2", ".5", found["number"].translate(str.maketrans(",−–", ".--"))
                )
                return Criterion(" ".join([found["words"], *lines[end:]]), float(number))
    return None


def _with_solution(guide: Guide, source: SourceNotebook, cell: SourceCell) -> Guide:
    if cell.role is Role.TEST:
        code = "\n\n".join(answer.solution for answer in source.answers_for(cell))
        return replace(guide, model=_fenced(_DELIMITER.sub("", code)))
    text = _DELIMITER.sub("", cell.solution)
    if cell.is_task:  # its own text is the prompt, and all that it may hide is a mark scheme
        text = "\n".join(line for line in text.split("\n") if line not in cell.given.split("\n"))
    if cell.is_code:
        model, note, rubric = _split_code(text)
    else:
        model, note, rubric = split_rubric(text)
    if cell.is_task:
        model, note = "", f"{model}\n\n{note}".strip()
        rubric = rubric or split_rubric(cell.given)[2]
    is_released = RELEASE_TAG in cell.metadata.get("tags", [])
    return replace(guide, model=model, note=note, rubric=rubric, shows_model=is_released)


def _split_code(text: str) -> tuple[str, str, tuple[Criterion, ...]]:
    """In a code cell the rubric is a block of comments."""
    for block in re.finditer(r"(?m)(^[ \t]*#.*\n?)+", text):
        _, note, rubric = split_rubric(re.sub(r"(?m)^[ \t]*# ?", "", block[0]))
        if rubric:
            return _fenced(text[: block.start()] + text[block.end() :]), note, rubric
    return _fenced(text), "", ()


def _fenced(code: str) -> str:
    return f"````python\n{code.strip()}\n````" if code.strip() else ""


def _above(source: SourceNotebook, cell: SourceCell) -> list[SourceCell]:
    """The cells above a question's answer, nearest first. A task is its own prompt."""
    first = (*source.answers_for(cell), cell)[0]
    return list(reversed(source.cells[: first.index + cell.is_task]))


def _is_text(cell: SourceCell) -> bool:
    return cell.kind == "markdown" and cell.role is not Role.ANSWER


def _prompt(source: SourceNotebook, cell: SourceCell) -> list[SourceCell]:
    """The text above the answer, back to a heading or to the question before."""
    found = []
    for above in takewhile(lambda c: c is cell or not c.is_graded, _above(source, cell)):
        found += [above] * _is_text(above)
        if _is_text(above) and _headings(above):
            break
    return found[::-1]


def _heading(source: SourceNotebook, cell: SourceCell) -> str:
    """The nearest heading above, without its points, unless it is the notebook's own title."""
    found = [h for c in _above(source, cell) if _is_text(c) for h in reversed(_headings(c))]
    if not found or (len(found) == 1 and found[0][0] == "#"):
        return ""
    words = re.sub(rf"(?i) *[(\[]{_NUMBER}{_UNIT}[)\]]", "", found[0][1])
    return re.sub(r"\*\*|<[^<>]*>", "", words).strip()


def _headings(cell: SourceCell) -> list[tuple[str, str]]:
    return _HEADING.findall(re.sub(r"(?ms)^```.*?^```", "", cell.given))
