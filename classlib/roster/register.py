"""Tie the students who have a submitted folder to the roster's rows, one to one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from classlib.roster.matching import Directory, Owner, spellings
from classlib.roster.roster import Person, Roster


class Register:
    """A student keeps the id of their folder, whichever roster is given later."""

    def __init__(
        self, students: Collection[str], owners: Mapping[str, Owner], roster: Roster | None
    ) -> None:
        self.roster = roster
        self.owners = {s: owners.get(s) or Owner("plain", s) for s in students}
        self._unrecorded = set(students) - set(owners)
        self._directory = Directory(roster) if roster else None
        self._by_key = {(owner.kind, owner.key): s for s, owner in self.owners.items()}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for student, owner in self.owners.items():
            for spelling in spellings(owner.name or student):
                self._by_name[spelling].append(student)

        self.fits = {s: self.rows(o) or self._rows_by_folder(s) for s, o in self.owners.items()}
        """Every row that each student with a folder may be."""
        claims = Counter(rows[0] for rows in self.fits.values() if len(rows) == 1)
        self.people = {
            student: rows[0]
            for student, rows in self.fits.items()
            if len(rows) == 1 and (claims[rows[0]] == 1 or rows[0].id == student)
        }
        """The row of each student whose row is certain, those with no folder included."""
        self._ids = {person: student for student, person in self.people.items()}
        for person in roster.people if roster else ():
            if person not in self._ids:
                self._ids[person] = f"roster-{person.id}" if person.id in self.owners else person.id
                self.people[self._ids[person]] = person
        self.known = self.owners.keys() | self.people.keys()

    def called(self, written: str) -> list[str]:
        """The students whom staff may mean by an id from grades.csv, a login or a name."""
        return [written] if written in self.known else self.candidates(Owner("plain", written))

    def candidates(self, owner: Owner) -> list[str]:
        """The ids of the known students whom a download's `owner` may be."""
        if known := self._by_key.get((owner.kind, owner.key)):
            return [known]
        if owner.kind == "plain" and owner.key in self.owners:
            return [owner.key]
        if self.roster:
            found = [self._ids[person] for person in self.rows(owner)]
        elif owner.key in self._unrecorded:
            found = [owner.key]
        else:
            names = spellings(owner.name or owner.key)
            found = sorted({s for spelling in names for s in self._by_name.get(spelling, ())})
        # A namesake whom the same LMS knows by another number is someone else.
        return [s for s in found if owner.kind == "plain" or self._kind(s) != owner.kind]

    def _kind(self, student: str) -> str:
        return self.owners[student].kind if student in self.owners else ""

    def rows(self, owner: Owner) -> list[Person]:
        return self._directory.find(owner) if self._directory else []

    def _rows_by_folder(self, student: str) -> list[Person]:
        """The rows that fit the id of the folder, which an earlier roster may have named."""
        owner = self.owners[student]
        return [] if student == owner.key else self.rows(Owner("plain", student, owner.name))
