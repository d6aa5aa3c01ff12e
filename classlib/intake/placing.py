"""Put a download's files in their student's folder, or aside. Nothing is ever deleted."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Literal

from classlib.files import digest_files, place_files, portable, regular_files, write_whole
from classlib.grading.class_list import UNPLACED, ClassList
from classlib.grading.events import HandIn, Unplaced, of_kind
from classlib.intake.assign import Stray
from classlib.intake.download import DownloadedFile, StudentFiles
from classlib.lms import PLAIN
from classlib.roster.times import parse_time, read_timestamp

EARLIER, STAMP = "earlier", "timestamp.txt"
Placement = Literal["new", "replaced", "unchanged", "older"]


def place(people: ClassList, files: StudentFiles, before: HandIn, chosen: bool) -> Placement:
    """Make these the student's files. A later hand-in stays, unless the TF has `chosen` these."""
    grades = people.course.grades(people.name)
    folder = people.course.submitted(people.name, before.student)
    exists = folder.exists()
    if exists and before.digests[-1:] == (files.digest,):
        return "unchanged"  # and whatever the TF has mended or added in the folder stays
    if exists and digest_files(regular_files(folder)) == files.digest:
        return "unchanged"
    draft, earlier = grades / ".incoming", grades / EARLIER / before.student
    shutil.rmtree(draft, ignore_errors=True)
    place_files(files.paths, draft)
    if exists and not chosen and _is_older(files, before, draft, folder):
        if files.digest not in before.digests:
            _stamp(people, draft, files.time)
            _put_aside(draft, earlier)
        shutil.rmtree(draft, ignore_errors=True)
        return "older"
    if exists:
        # Work that is sent again is no less late, and nothing says that it is more.
        if files.owner.kind == PLAIN and (folder / STAMP).is_file():
            place_files({} if (draft / STAMP).exists() else {Path(STAMP): folder / STAMP}, draft)
        _stamp(people, folder, before.time)
        _put_aside(folder, earlier)
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, folder)
    return "replaced" if exists else "new"


def keep_earlier(people: ClassList, files: StudentFiles, before: HandIn) -> HandIn:
    """Put aside the attempts before the last that have not been seen, each with its time."""
    grades, seen = people.course.grades(people.name), before.digests
    for attempt in (one for one in files.earlier if one.digest not in (*seen, files.digest)):
        shutil.rmtree(draft := grades / ".incoming", ignore_errors=True)
        place_files(attempt.paths, draft)
        _stamp(people, draft, attempt.time)
        _put_aside(draft, grades / EARLIER / before.student)
        seen = (attempt.digest, *seen)
    return replace(before, digests=seen)


def _stamp(people: ClassList, folder: Path, time: str) -> None:
    """Give files that are put aside their time, for whoever goes back to them."""
    if time and people.deadline and not (folder / STAMP).exists():
        with suppress(ValueError):
            time = parse_time(time, people.deadline.zone, local=True).isoformat(" ")
        write_whole(folder / STAMP, time)


def _is_older(files: StudentFiles, before: HandIn, draft: Path, current: Path) -> bool:
    if files.attachment and files.attachment != before.attachment:
        return files.attachment < before.attachment
    try:
        theirs, ours = read_timestamp(draft), read_timestamp(current)
    except ValueError:
        theirs = ours = None
    return theirs < ours if theirs and ours and theirs != ours else files.digest in before.digests


def _put_aside(folder: Path, earlier: Path) -> None:
    earlier.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, next(p for n in count(1) if not (p := earlier / str(n)).exists()))


def updated(before: HandIn, files: StudentFiles, placement: Placement, time: str) -> HandIn:
    """What is known of a student once these files are placed. `time` is from the roster."""
    others = tuple(digest for digest in before.digests if digest != files.digest)
    if placement == "older":
        return replace(before, digests=(files.digest, *others))
    after, is_replaced = replace(before, digests=(*others, files.digest)), placement == "replaced"
    if files.owner.kind == PLAIN:
        return replace(after, through_lms=before.through_lms and not is_replaced)
    # The same files again are no later than they were.
    is_known = placement == "unchanged" and bool(before.time)
    labels = {name: file.label for name, file in files.files.items()}
    is_same_time = bool(time) and time == before.moodle_time
    return replace(
        after,
        owner=files.owner,
        through_lms=True,
        late=any(label.late for label in labels.values()),
        attachment=max(before.attachment, files.attachment),
        return_as={name: label.return_as for name, label in labels.items() if label.return_as},
        time=before.time if is_known else files.time,
        moodle_time=time,
        moodle_time_is_old=is_same_time and (is_replaced or before.moodle_time_is_old),
    )


def keep_unplaced(people: ClassList, stray: Stray) -> None:
    """Copy a file to ``unplaced/``, unless the TF has dealt with this very file before."""
    known = {file.path: file for file in of_kind(Unplaced, people.store.about())}
    digest, path = digest_files({Path(): stray.path}), _inside_download(stray.origin)
    if path in known and known[path].digest != digest:
        path = f"{digest[:8]}/{path}"
    if path not in known:
        place_files({Path(path): stray.path}, people.course.grades(people.name) / UNPLACED)
    if (event := Unplaced(path, digest, stray.reason, stray.candidates)) != known.get(path):
        people.store.add(event)


def release_unplaced(people: ClassList, placed: Iterable[DownloadedFile]) -> None:
    """Remove the copies of files that have now found their student."""
    folder = people.course.grades(people.name) / UNPLACED
    kept = {(folder / file.path).resolve(): file.digest for file in people.unplaced}
    for file in placed if kept else ():
        twin = (folder / _inside_download(file.origin)).resolve()
        for copy in {file.path.resolve(), twin} & kept.keys():
            if copy.exists() and kept[copy] == digest_files({Path(): file.path}):
                copy.unlink()


def _inside_download(origin: PurePosixPath) -> str:
    return "/".join(map(portable, origin.parts[1:] or [origin.name]))
