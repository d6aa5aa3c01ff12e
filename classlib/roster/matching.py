"""Find the roster's row for a student whom a download names. Two rows that fit are both given."""

import re
import unicodedata
from collections import defaultdict

from classlib.files.sheets import squeeze
from classlib.lms import PLAIN, adapter
from classlib.lms.model import KeyScope, Owner, Person, Roster


def spellings(name: str) -> set[str]:
    """A name squeezed as Canvas does it, starting from each of its words.

    >>> sorted(spellings("Ana de Luz")), "deluzana" in spellings("de Luz, Ana")
    (['anadeluz', 'deluzana', 'luzanade'], True)
    """
    words = [word for word in map(_folded, re.split(r"[\s,_.]+", name)) if word]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _folded(text: str) -> str:
    """A name without case, punctuation, invisible marks or accents, which file names lose."""
    bare = re.sub("[\u0300-\u036f\u200b-\u200f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"[\s!-/:-@\[-`{-~‘’]", "", bare).casefold()


class Directory:
    """A roster, indexed by id, by other ids and by name."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._by_id = {person.id: person for person in roster.people}
        self._by_alias: dict[str, set[Person]] = defaultdict(set)
        self._by_name: dict[str, set[Person]] = defaultdict(set)
        for person in roster.people:
            for alias in (person.id, *person.aliases):
                self._by_alias[alias.casefold()].add(person)
                self._by_alias[alias.casefold().partition("@")[0]].add(person)
            for spelling in spellings(person.name):
                self._by_name[spelling].add(person)

    def find(self, owner: Owner) -> list[Person]:
        return sorted(self._fits(owner), key=lambda person: person.row.line)

    def _fits(self, owner: Owner) -> set[Person]:
        numbered = {self._by_id[owner.key]} if owner.key in self._by_id else set()
        key, named = adapter(owner.kind).key, self._named(owner.name)
        if key is KeyScope.INTERNAL:
            # The name may stand beside a username, or the name of a group.
            fitting = [fits for part in owner.name.split(" - ") if (fits := self._plain_fits(part))]
            return named or (set.intersection(*fitting) if fitting else set())
        if owner.kind == PLAIN or not owner.key.isdigit():
            # One student's id may be another's id of a different sort.
            aliased = self._by_alias.get(owner.key.casefold(), set())
            exact = numbered | {person for person in aliased if owner.key in person.aliases}
            numbered = exact or self._plain_fits(owner.key)
            if not owner.name:
                return numbered
        if owner.kind == self.roster.kind != PLAIN:
            return {p for p in numbered if key is KeyScope.USER or _may_be(p, owner.name)}
        # The two files number students differently, so an equal number may be chance.
        if key is KeyScope.USER and PLAIN in (owner.kind, self.roster.kind):
            return named & numbered or named | {p for p in numbered if shares_word(p, owner.name)}
        return named & numbered or named

    def _plain_fits(self, key: str) -> set[Person]:
        if whole := self._by_alias.get(key.casefold(), set()) | self._named(key):
            return whole
        # "00417 Ana Cruz": an id together with its owner's name.
        words = re.split(r"[\s_,-]+", key)
        return {
            person
            for place, word in enumerate(words)
            for person in self._by_alias.get(word.casefold(), ())
            if shares_word(person, " ".join(words[:place] + words[place + 1 :]))
        }

    def _named(self, name: str) -> set[Person]:
        return self._by_name.get(_folded(name), set())


def _may_be(person: Person, name: str) -> bool:
    hidden = not person.name or squeeze(name) == "participant"
    return hidden or any(spelling in _folded(name) for spelling in spellings(person.name))


def shares_word(person: Person, name: str) -> bool:
    """Whether `name` holds a word of the person's name, if they have one."""
    words = [word for word in map(_folded, person.name.split()) if len(word) > 1]
    return not words or any(word in _folded(name) for word in words)
