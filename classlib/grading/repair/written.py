"""Gather each written answer into its cell, so that the marker sees all of it there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell, SourceNotebook
from classlib.grading.collect.reading import Cell
from classlib.grading.repair.pieces import Notes, SubmittedCell

_SENTENCE_IN_CODE = re.compile(r"""["'#][^"'\n]{0,80}\w \w+ \w""")
_SIX_WORDS = re.compile(r"\b(?:[^\W_]{1,30}[,.;:]? ){5}[^\W_]")
_QUESTION_NUMBER = re.compile(r"(?im)^\W*(?:q|question) ?(\d+)")


def gather_written(
    pieces: list[SubmittedCell], template: SourceNotebook, notes: Notes
) -> list[SubmittedCell]:
    for slot in template.slots:
        if slot.role is Role.ANSWER and not slot.is_code:
            pieces = _gather(pieces, slot, notes)
    return pieces


def may_be_elsewhere(pieces: list[SubmittedCell], slot: SourceCell, damaged: bool) -> bool:
    """Whether an answer cell that looks untouched might have its answer in some other cell."""
    position = next(index for index, piece in enumerate(pieces) if piece.slot is slot)
    if pieces[position].restored:
        return True
    beside = [*_unlabelled(reversed(pieces[:position])), *_unlabelled(pieces[position + 1 :])]
    if slot.is_code:
        return any(piece.is_code for piece in beside)
    # The prompt just above is included, since the answer may have been typed into it.
    searched = pieces if damaged else pieces[max(position - 1, 0) :]
    return any(_SENTENCE_IN_CODE.search(piece.text) for piece in beside) or any(
        not (piece.is_answer or piece.is_as_given or piece.foreign)
        and (not piece.is_code or (damaged and not code.parse(piece.text)))
        for piece in searched
    )


def has_stray_prose(
    cells: Sequence[Cell], template: SourceNotebook, answers: dict[SourceCell, str]
) -> bool:
    """Whether the student wrote a sentence that is in no answer, or two answers in one cell."""
    written = [text for slot, text in answers.items() if not slot.is_code]
    known = {line.strip() for slot in template.slots for line in slot.lines}
    known |= {line.strip() for text in written for line in code.lines(text)}
    # A comment in a code answer is about that code, unless it starts with a question's number.
    answered = (line.strip() for text in answers.values() for line in code.lines(text))
    known |= {line for line in answered if not _QUESTION_NUMBER.match(line)}
    lines = (line for cell in cells for line in code.lines(cell.text) if line.strip() not in known)
    numbered = (set(_QUESTION_NUMBER.findall(text)) for text in written)
    return any(map(_SIX_WORDS.search, lines)) or any(len(numbers) > 1 for numbers in numbered)


def _gather(pieces: list[SubmittedCell], slot: SourceCell, notes: Notes) -> list[SubmittedCell]:
    own = [piece for piece in pieces if piece.slot is slot]
    if not own:
        return pieces
    is_blank = all(piece.is_as_given or not piece.text.strip() for piece in own)
    first, last = pieces.index(own[0]), pieces.index(own[-1])
    beside = _unlabelled(pieces[last + 1 :])
    if is_blank:
        beside += _unlabelled(reversed(pieces[:first]))
    added = [piece for piece in beside if _is_prose(piece, is_blank) and not piece.foreign]
    parts = [piece for piece in pieces if piece in own or piece in added]
    if len(parts) == 1:
        return pieces
    notes.add("A written answer was gathered into its cell from the cells around it", slot)
    texts = dict.fromkeys(part.text for part in parts if not part.is_as_given)
    attachments = {name: file for part in parts for name, file in part.attachments.items()}
    whole = replace(own[0], text="\n\n".join(texts) or slot.given, attachments=attachments)
    return [whole if p is own[0] else p for p in pieces if p is own[0] or p not in parts]


def _unlabelled(pieces: Iterable[SubmittedCell]) -> list[SubmittedCell]:
    return list(takewhile(lambda piece: not piece.slot, pieces))


def _is_prose(piece: SubmittedCell, even_in_code: bool) -> bool:
    """A new cell is a code cell unless the student changes it."""
    does_nothing = not code.parse(piece.text) or not code.statements(piece.text)
    return not piece.is_code or (does_nothing and (even_in_code or piece.loose))
