"""Mark many submissions side by side, and hand them over as they finish."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from classlib.execution.runner import RunAlone

Result = TypeVar("Result")

# Enough to keep the workers busy while a batch is written, and few enough to bound the memory.
_QUEUED_PER_JOB = 8


def in_parallel(
    pool: ThreadPoolExecutor,
    jobs: int,
    students: Sequence[str],
    mark: Callable[[str, bool], Result],
) -> Iterator[tuple[str, Result]]:
    """`mark(student, alone)` may raise `RunAlone`: that student then has the machine at the end."""
    waiting, again = iter(students), []
    running: dict[Future[Result], str] = {}
    while True:
        for student in islice(waiting, jobs * _QUEUED_PER_JOB - len(running)):
            running[pool.submit(mark, student, False)] = student
        if not running:
            break
        future = wait(running, return_when=FIRST_COMPLETED).done.pop()
        student = running.pop(future)
        try:
            result = future.result()
        except RunAlone:
            again.append(student)
        else:
            yield student, result
    for student in sorted(again):
        yield student, mark(student, True)
