"""Keep what hidden tests do out of what the student is shown.

Their own outputs are never shown. But a student's function can note its inputs for a later cell
to print. So if anything that the student controls comes after a hidden test, the notebook runs
once more without the hidden tests, and that public run supplies what those later cells show.
"""

from collections.abc import Callable
from dataclasses import replace

from classlib.assignment.model import SourceCell
from classlib.execution.steps import CellResult, Step
from classlib.grading.repair.notebook import RepairedNotebook
from classlib.grading.results import Score
from classlib.grading.score.marks import FIXED_WORDS, score
from classlib.grading.score.script import exposed_cells, first_secret, public_script


def made_public(
    repaired: RepairedNotebook,
    ran: list[CellResult],
    scores: dict[SourceCell, Score],
    run: Callable[[list[Step]], list[CellResult]],
    ignored_stderr: str,
    throughout: bool,
) -> tuple[list[CellResult], dict[SourceCell, Score]]:
    """The outcomes and points of the full run, with outputs and words that can be shown.

    `throughout` is for a notebook that shares changed files with others: the public run is then
    always made, and supplies every output.
    """
    cells, first = repaired.cells, 0 if throughout else first_secret(repaired)
    exposed = exposed_cells(repaired, first)
    quoting = {
        origin
        for origin in scores
        if repaired.position(origin) >= first and _quotes(scores[origin])
    }
    if not (throughout or quoting or any(ran[number].outputs for number in exposed)):
        return ran, scores
    # Probes show nothing, so only those whose words are wanted need run again.
    steps = [
        Step() if step.probes and cell.origin not in quoting else step
        for cell, step in zip(cells, public_script(repaired, exposed), strict=True)
    ]
    disclosed = [
        _disclose(full, public, number in exposed)
        for number, (full, public) in enumerate(zip(ran, run(steps), strict=True))
    ]
    shown = score(repaired, disclosed, ignored_stderr) if quoting else {}
    return disclosed, scores | {
        origin: _reworded(scores[origin], shown[origin]) for origin in quoting
    }


def _quotes(found: Score) -> bool:
    """Whether the verdict can hold a line, a type or a message from the student's process."""
    return not (found.kind in ("right", "written") or found.mistake or found.message in FIXED_WORDS)


def _reworded(earned: Score, shown: Score) -> Score:
    """The points of the full run in the words of the disclosed one, or in none if they disagree."""
    return replace(earned, message=shown.message if shown.kind == earned.kind else "")


def _disclose(full: CellResult, public: CellResult, is_exposed: bool) -> CellResult:
    failure, observations = full.failure, full.observations
    if failure and public.failure:
        failure = replace(public.failure, line_number=failure.line_number)
    elif failure:
        failure = replace(failure, message="")
    match observations, public.observations:
        case list(every), list(shown):
            observations = [*shown, *every[len(shown) :]]
        case _:
            observations = None
    outputs = public.outputs if is_exposed else full.outputs
    return replace(
        full, outputs=outputs, failures=[failure] if failure else [], observations=observations
    )
