"""Keep what hidden tests do out of what the student is shown.

Their own outputs are never shown. But a student's function can note its inputs for a later cell
to print. So if anything that the student controls comes after a hidden test, the notebook runs
once more without the hidden tests, and that run supplies all that is shown.
"""

from dataclasses import replace

from classlib.grading.repair.readings import Reading
from classlib.grading.run.steps import Ran
from classlib.grading.score.marks import FIXED_WORDS, Score
from classlib.grading.score.script import has_secrets
from classlib.grading.source.model import Slot


def may_leak(reading: Reading, ran: list[Ran], scores: dict[Slot, Score]) -> bool:
    secret = [n for n, piece in enumerate(reading.pieces) if has_secrets(piece.slot)]
    after = list(zip(reading.pieces, ran, strict=True))[secret[0] + 1 :] if secret else []
    return any(
        (cell.outputs and not has_secrets(piece.slot)) or _quotes_them(piece.slot, scores)
        for piece, cell in after
    )


def _quotes_them(slot: Slot | None, scores: dict[Slot, Score]) -> bool:
    """Whether the verdict can hold a line, a type or a message from the student's process."""
    if slot is None or slot not in scores:
        return False
    found = scores[slot]
    is_fixed = found.kind in ("right", "known mistake", "written") or found.message in FIXED_WORDS
    return not is_fixed


def disclose(reading: Reading, ran: list[Ran], public: list[Ran]) -> list[Ran]:
    """The outcomes of the full run, with the outputs and messages of the public one."""
    return [
        _disclose(full, seen, has_secrets(piece.slot))
        for piece, full, seen in zip(reading.pieces, ran, public, strict=True)
    ]


def reworded(earned: Score, shown: Score) -> Score:
    """The points of the full run in the words of the disclosed one, or in none if they disagree."""
    return replace(earned, message=shown.message if shown.kind == earned.kind else "")


def _disclose(full: Ran, public: Ran, is_secret: bool) -> Ran:
    failure, observations = full.failure, full.observations
    if failure and public.failure:
        failure = replace(public.failure, line_number=failure.line_number)
    elif failure:
        failure = replace(failure, message="")
    match observations, public.observations:
        case [_, *unseen], [first]:
            observations = [first, *unseen]
        case _:
            observations = None
    outputs = full.outputs if is_secret else public.outputs
    return replace(full, outputs=outputs, failure=failure, observations=observations)
