"""Choose the one piece of work that counts for a group, and give its result to each member.

The work stays in the folder of one member, its holder, under whose id it is run and marked.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from classlib.grading.class_list import ClassList
from classlib.grading.events import Comment, Event, GroupChoice, ManualMark, Run, latest, of_kind
from classlib.grading.final_grade import Student, picked_files, standing_ruling
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import StudentResult, Work


class GroupWork:
    """Copies of one piece of work count as one, unless people have marked more than one of them."""

    def __init__(self, people: ClassList, work: Mapping[str, Work]) -> None:
        self._people, self._work = people, work
        self._holders: dict[str, str] = {}
        self._undecided: dict[str, Reason] = {}
        for team in dict.fromkeys(people.teams.values()):
            rivals = [student for student in team.members if student in work]
            rivals = [student for student in rivals if student in team.counts] or rivals
            rivals = self._chosen(rivals) or rivals
            if len({work[s].content for s in rivals}) > 1 or sum(map(self._is_marked, rivals)) > 1:
                differs = Reason(Cause.GROUP_DIFFERS, ", ".join(sorted(rivals)))
                self._undecided |= dict.fromkeys(team.members, differs)
            elif rivals and len(team.members) > 1:
                self._holders |= dict.fromkeys(team.members, min(rivals, key=self._rank))

    def holder(self, student: str) -> str:
        return self._holders.get(student, student)

    def copies(self, holder: str) -> list[str]:
        """The members who handed in this very work."""
        same = self._work[holder].content
        members = (holder, *self._partners(holder))
        return [s for s in members if s in self._work and self._work[s].content == same]

    def apply(self, student: Student) -> Student:
        """Add what holds the whole group back, and who is in it."""
        holds, remarks = student.holds, student.remarks
        if student.id in self._undecided:
            holds += (self._undecided[student.id],)
        if partners := self._partners(student.id):
            holds += tuple(hold for partner in partners for hold in self._people.holds(partner))
            names = (self._people.names[s] or s for s in (student.id, *partners))
            remarks += (Reason(Cause.GROUP, "; ".join(names), student.id),)
        return replace(student, holds=holds, remarks=remarks)

    def shared(
        self, student: Student, grade: Callable[[Student, Sequence[Event]], StudentResult]
    ) -> StudentResult:
        """The student's result with those of their partners, who may have a score of their own."""
        people, results = self._people, []
        events, theirs = people.store.about(student.id), people.remarks(student.id)
        for id_ in self._partners(student.id):
            remarks = (*people.remarks(id_), *(r for r in student.remarks if r not in theirs))
            partner = replace(student, id=id_, name=people.names[id_], remarks=remarks)
            ruling, own = standing_ruling(people.store.about(id_)), []
            if ruling.score is not None:
                own = [replace(ruling, files=picked_files(student.work, events))]
            results.append(replace(grade(partner, [*events, *own]), shares_with=student.id))
        return replace(grade(student, events), partners=tuple(results))

    def _chosen(self, rivals: list[str]) -> list[str]:
        """The last one whom a person chose, unless another has handed in something new since."""
        choices = of_kind(GroupChoice, self._people.store.about())
        last = latest(GroupChoice, (choice for choice in choices if choice.member in rivals))
        if last and all(self._work[s].content in last.seen for s in rivals if s != last.member):
            return [last.member]
        return []

    def _partners(self, student: str) -> list[str]:
        is_holder = self._holders.get(student) == student
        return [other for other in self._people.members(student) if is_holder and other != student]

    def _is_marked(self, student: str) -> bool:
        return any(isinstance(e, ManualMark | Comment) for e in self._people.store.about(student))

    def _rank(self, student: str) -> tuple[bool, bool, str]:
        """Put first the copy that markers have seen."""
        has_run = bool(latest(Run, self._people.store.about(student)))
        return not self._is_marked(student), not has_run, student
