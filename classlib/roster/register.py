"""Tie the students who have a submitted folder to the roster's rows, one to one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from classlib.files.sheets import squeeze
from classlib.lms import PLAIN
from classlib.lms.model import Owner, Person, Roster
from classlib.roster.groups import Group, Member
from classlib.roster.matching import Directory, spellings
from classlib.roster.reading import FOLDER_NAME


class Register:
    """A student keeps the id of their folder, whichever roster is given later.

    Work that is named after a group belongs to one of its members.
    """

    def __init__(
        self,
        students: Collection[str],
        owners: Mapping[str, Owner],
        roster: Roster | None,
        groups: Iterable[Group] = (),
    ) -> None:
        self.roster = roster
        self.owners = {s: owners.get(s) or Owner(PLAIN, s) for s in students}
        self._unrecorded = set(students) - set(owners)
        self._directory = Directory(roster) if roster else None
        self._by_key = {(owner.kind, owner.key): s for s, owner in self.owners.items()}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for student, owner in self.owners.items():
            for spelling in spellings(owner.name or student):
                self._by_name[spelling].append(student)
        self._groups: dict[str, list[Group]] = defaultdict(list)
        for group in groups:
            self._groups[squeeze(group.name)] += [group] * bool(squeeze(group.name))
        self.holding: dict[Group, list[str]] = defaultdict(list)
        """For each group, the folders of work that is named after it."""
        for student, owner in self.owners.items():
            if named := self.group_named(owner):
                self.holding[named].append(student)

        self.fits = {student: self._rows_of(student) for student in self.owners}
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
        return [written] if written in self.known else self._students(Owner(PLAIN, written))

    def candidates(self, owner: Owner) -> list[str]:
        """The ids of the students whom a download's `owner` may be."""
        found, group = self._students(owner), self.group_named(owner)
        if not group or (owner.kind, owner.key) in self._by_key:
            return found
        members = [student for member in group.members for student in self.member(member)]
        own = [s for s in members if s in found or (s == owner.key and not self.roster)]
        free = [student for student in members if student not in self.owners]
        return (self.holding[group] or own or free or members)[:1]

    def group_named(self, owner: Owner) -> Group | None:
        """The group that a download names in place of a student, or beside one."""
        if owner.kind == PLAIN and (self.rows(owner) or owner.key.isdigit()):
            return None
        name = owner.key if owner.kind == PLAIN else owner.name
        for part in (name, name.rpartition(" - ")[0]):
            if len(groups := self._groups.get(squeeze(part), [])) == 1:
                return groups[0]
        return None

    def member(self, member: Member) -> list[str]:
        """The students whom a group's member may be. Without a roster, anyone may be a student."""
        if rows := self._member_rows(member):
            return [self._ids[person] for person in rows]
        found = next(filter(None, map(self.called, member.ids)), [])
        is_new = not self.roster and FOLDER_NAME.fullmatch(member.ids[0])
        return found or ([member.ids[0]] if is_new else [])

    def rows(self, owner: Owner) -> list[Person]:
        return self._directory.find(owner) if self._directory else []

    def _students(self, owner: Owner) -> list[str]:
        if known := self._by_key.get((owner.kind, owner.key)):
            return [known]
        if owner.kind == PLAIN and owner.key in self.owners:
            return [owner.key]
        if self.roster:
            found = [self._ids[person] for person in self.rows(owner)]
        elif owner.key in self._unrecorded:
            found = [owner.key]
        else:
            names = spellings(owner.name or owner.key)
            found = sorted({s for spelling in names for s in self._by_name.get(spelling, ())})
        # A namesake whom the same LMS knows by another number is someone else.
        return [s for s in found if owner.kind == PLAIN or self._kind(s) != owner.kind]

    def _kind(self, student: str) -> str:
        return self.owners[student].kind if student in self.owners else ""

    def _rows_of(self, student: str) -> list[Person]:
        owner = self.owners[student]
        rows = self.rows(owner)
        if group := self.group_named(owner):
            members = [row for member in group.members for row in self._member_rows(member)]
            free = [row for row in members if row.id not in self.owners]
            own = [row for row in members if row.id == student]
            return (own or [row for row in members if row in rows] or free)[:1]
        if not rows and student != owner.key:  # an earlier roster may have named the folder
            return self.rows(Owner(PLAIN, student, owner.name))
        # Staff have said which of two namesakes it is.
        return [row for row in rows if row.id == student != owner.key] or rows

    def _member_rows(self, member: Member) -> list[Person]:
        fits = (self.rows(Owner(PLAIN, written, member.name)) for written in member.ids)
        if rows := next(filter(None, fits), []):
            return rows
        digits = member.ids[0].lstrip("0")  # a spreadsheet drops the zeros
        people = self.roster.people if self.roster and digits.isdigit() else ()
        return [p for p in people if digits in (alias.lstrip("0") for alias in (p.id, *p.aliases))]
