"""Edits of a domain's values, which keep each spelling in exactly one group.

A group is a leading value with its synonyms and its known errors. An invalid value or a placeholder
stands alone.
"""

from collections.abc import Iterable, Iterator

from dqs.errors import ConflictError, NotFoundError, quoted
from dqs.knowledge.checks import entered
from dqs.knowledge.records import Kind, Value
from dqs.messages import Command, Remedy
from dqs.text.keys import key

_LEAD = Command("value lead")
_LIST = Command("value list")
_MARK = Command("value mark")
_MERGE = Command("value merge")
_REMOVE = Command("value remove")

_KINDS_IN_NO_GROUP = (Kind.INVALID, Kind.PLACEHOLDER)
_ROLES = {
    Kind.LEADING: "the leading value of its own group",
    Kind.SYNONYM: "a synonym of {head}",
    Kind.ERROR: "an error for {head}",
    Kind.INVALID: "an invalid value",
    Kind.PLACEHOLDER: "a placeholder",
}


class Groups:
    """A domain's values, to be looked up and edited.

    It need not hold all of them: the whole groups that an edit touches are enough.
    """

    def __init__(self, values: Iterable[Value] = (), case_sensitive: bool = False) -> None:
        self._case_sensitive = case_sensitive
        self._values = {key(value.text, case_sensitive): value for value in values}

    @classmethod
    def checked(cls, values: Iterable[Value], case_sensitive: bool) -> "Groups":
        """Group values after a change of `case_sensitive`, and refuse if two would become one."""
        groups = cls(case_sensitive=case_sensitive)
        for value in sorted(values, key=lambda value: value.text):
            if twin := groups.get(value.text):
                raise ConflictError(
                    f"{quoted(twin.text)} and {quoted(value.text)} would become one value.",
                    remedy=Remedy("Use ", _REMOVE, " on one of them first."),
                )
            groups._put(value)
        return groups

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values.values())

    def key(self, text: str) -> str:
        """Return the form in which this domain compares a spelling."""
        return key(text, self._case_sensitive)

    def get(self, text: str) -> Value | None:
        """Return the stored value that a spelling matches, if there is one."""
        return self._values.get(self.key(text))

    def head(self, value: Value) -> str:
        """Return the leading value of a value's group. A value in no group is its own head."""
        if value.target and value.kind is Kind.ERROR:
            value = self._values[self.key(value.target)]
        return value.target or value.text

    def by_group(self) -> list[Value]:
        """List the values group by group, in the order of their leading values."""
        kinds = list(Kind)

        def sort_key(value: Value) -> tuple[str, str, int, str]:
            head = self.head(value)
            return key(head), head, kinds.index(value.kind), value.text

        return sorted(self, key=sort_key)

    def describe(self, value: Value) -> str:
        """Say what a value is, as in `'TN' is a synonym of 'Tennessee'`."""
        role = _ROLES[value.kind].format(head=quoted(self.head(value)))
        return f"{quoted(value.text)} is {role}"

    def add(self, leading: str, synonyms: Iterable[str] = ()) -> None:
        """Add a leading value if it is new, and add synonyms to its group."""
        leading = entered(leading)
        stored = self.get(leading)
        if stored is None:
            self._put(Value(leading, Kind.LEADING))
        elif stored.kind is Kind.LEADING:
            leading = stored.text
        else:
            raise self._spelling_is_taken(stored, leading)
        for synonym in map(entered, synonyms):
            stored = self._get_in_group(synonym, leading)
            if stored is None or stored.kind is Kind.ERROR:
                self._put(Value(synonym, Kind.SYNONYM, leading))

    def correct(self, wrong: str, right: str) -> None:
        """Store one spelling as an error for another, which becomes a leading value if new."""
        wrong = entered(wrong)
        right = entered(right)
        if self.key(wrong) == self.key(right):
            raise ConflictError(
                f"{quoted(wrong)} and {quoted(right)} are one value in this domain.",
                remedy=Remedy(
                    "Its stored spelling is written for both",
                    Remedy("; change that with ", _LEAD),
                    ".",
                ),
            )
        target = self.get(right) or Value(right, Kind.LEADING)
        if target.kind not in (Kind.LEADING, Kind.SYNONYM):
            raise ConflictError(f"{self.describe(target)}, so it cannot be a correction.")
        stored = self._get_in_group(wrong, self.head(target))
        if stored and stored.kind is Kind.LEADING:
            raise ConflictError(
                f"{self.describe(stored)}.",
                remedy=Remedy(f"Make {quoted(right)} lead first", Remedy(", with ", _LEAD), "."),
            )
        self._put(target)
        if stored:
            self._retarget(stored.text, target.text)
        self._put(Value(wrong, Kind.ERROR, target.text))

    def mark(self, text: str, kind: Kind) -> None:
        """Store an invalid value or a placeholder."""
        text = entered(text)
        stored = self.get(text)
        if stored is None:
            self._put(Value(text, kind))
        elif stored.kind is not kind:
            raise self._must_be_removed(stored)

    def add_as(self, text: str, kind: Kind, target: str | None) -> None:
        """Add a value of any kind. A synonym joins the group of `target`, which may be new."""
        if target is None:
            if kind is Kind.LEADING:
                self.add(text)
            else:
                self.mark(text, kind)
        elif kind is Kind.ERROR:
            self.correct(text, target)
        else:
            self.add(self._leading_value_of(target) if self.get(target) else target, [text])

    def change_kind(self, texts: Iterable[str], kind: Kind, target: str | None) -> None:
        """Make stored values into values of another kind, or move them to another target.

        A leading value that joins another group takes its own group along.
        """
        stored_values = [self._require(text) for text in texts]
        # With the members gone first, a whole group can be made invalid.
        for text, *_ in sorted(stored_values, key=lambda value: value.kind is Kind.LEADING):
            if target is not None:
                self._move(self._require(text), kind, target)
            else:
                self._set_apart(self._require(text), kind)

    def rename(self, text: str, new_text: str, *, keep: bool) -> None:
        """Give a value another text. With `keep`, the old one stays in its group as a synonym."""
        stored = self._require(text)
        new_text = entered(new_text)
        twin = self.get(new_text)
        if twin and twin != stored:
            way = _LEAD if self.head(twin) == self.head(stored) else _MERGE
            raise ConflictError(f"{self.describe(twin)} already.", remedy=Remedy("See ", way, "."))
        self._retarget(stored.text, new_text)
        del self._values[self.key(stored.text)]
        self._put(stored._replace(text=new_text))
        if keep and not twin:
            self.add(self._leading_value_of(new_text), [stored.text])

    def merge(self, leading: str, others: Iterable[str]) -> None:
        """Move the groups of the other values into the group of the first."""
        head = self._leading_value_of(leading)
        for other in others:
            absorbed = self._leading_value_of(other)
            if absorbed != head:
                self._demote(absorbed, head)

    def lead(self, text: str) -> None:
        """Make a value lead its group. One that leads already takes the spelling given."""
        old_leading = self._leading_value_of(text)
        stored = self._require(text)
        if stored.kind is Kind.LEADING:
            self._retarget(old_leading, entered(text))
            self._put(Value(entered(text), Kind.LEADING))
        else:
            self._demote(old_leading, stored.text)
            self._put(Value(stored.text, Kind.LEADING))

    def remove(self, texts: Iterable[str]) -> None:
        """Remove values. A leading value takes its group with it."""
        unwanted = {self._require(text).text for text in texts}
        # A head is found through other values, so all heads are found before any value goes.
        values_with_heads = [(value, self.head(value)) for value in self]
        for value, head in values_with_heads:
            if value.text in unwanted or head in unwanted:
                del self._values[self.key(value.text)]
            elif value.target in unwanted:  # an error for a synonym that is removed
                self._put(value._replace(target=head))

    def insert(self, value: Value) -> None:
        """Add a whole record, as from a file. Its target must have been inserted before it."""
        if stored := self.get(value.text):
            raise ConflictError(f"{quoted(value.text)} is listed twice: {self.describe(stored)}.")
        if value.kind is Kind.LEADING:
            self.add(value.text)
        elif value.kind is Kind.SYNONYM:
            self.add(self._require(value.target or "").text, [value.text])
        elif value.kind is Kind.ERROR:
            self.correct(value.text, self._require(value.target or "").text)
        else:
            self.mark(value.text, value.kind)

    def exchange(self, old: Iterable[Value], new: Iterable[Value]) -> None:
        """Put whole records in place of others, as an undo does, unless a group would break."""
        for value in old:
            self._values.pop(self.key(value.text), None)
        for value in new:
            if stored := self.get(value.text):
                raise ConflictError(f"The domain has {quoted(stored.text)} already.")
            self._put(value)
        for value in self:
            if value.target and not self._can_belong(value, value.target):
                raise ConflictError(
                    f"The {value.kind} {quoted(value.text)} needs {quoted(value.target)}."
                )

    def _can_belong(self, value: Value, target_text: str) -> bool:
        target = self.get(target_text)
        if target is None or target.text != target_text:
            return False
        is_error_for_a_synonym = value.kind is Kind.ERROR and target.kind is Kind.SYNONYM
        return target.kind is Kind.LEADING or is_error_for_a_synonym

    def _put(self, value: Value) -> None:
        self._values[self.key(value.text)] = value

    def _require(self, text: str) -> Value:
        """Return the stored value that a spelling matches, or raise an error."""
        if stored := self.get(text):
            return stored
        raise NotFoundError(
            f"No value {quoted(text)} in the domain.", remedy=Remedy("See ", _LIST, ".")
        )

    def _leading_value_of(self, text: str) -> str:
        stored = self._require(text)
        if stored.kind in _KINDS_IN_NO_GROUP:
            raise ConflictError(f"{self.describe(stored)}, so it is in no group.")
        return self.head(stored)

    def _get_in_group(self, text: str, leading: str) -> Value | None:
        """Look up a spelling that is to join a group, and refuse it if it is stored elsewhere."""
        stored = self.get(text)
        if stored and self.head(stored) != leading:
            raise self._spelling_is_taken(stored, leading)
        return stored

    def _retarget(self, old_target: str, new_target: str) -> None:
        """Make the synonyms and errors of one value point to another."""
        followers = [value for value in self if value.target == old_target]
        for value in followers:
            self._put(value._replace(target=new_target))

    def _demote(self, old_leading: str, new_leading: str) -> None:
        """Make a leading value and its synonyms into synonyms of another value."""
        synonyms = [
            value for value in self if value.kind is Kind.SYNONYM and value.target == old_leading
        ]
        for synonym in synonyms:
            self._put(synonym._replace(target=new_leading))
        self._put(Value(old_leading, Kind.SYNONYM, new_leading))

    def _move(self, stored: Value, kind: Kind, target: str) -> None:
        """Make a value a synonym of, or an error for, `target`, which may be new."""
        if not self.get(target):
            self.add(target)
        head = self._leading_value_of(target)
        if stored.text == head or self.key(stored.text) == self.key(target):
            raise ConflictError(
                f"{self.describe(stored)}, so it cannot belong to {quoted(target)}.",
                remedy=Remedy("To change which value leads, use ", _LEAD, "."),
            )
        if stored.kind is Kind.LEADING:
            self._demote(stored.text, head)
        self._put(Value(stored.text, Kind.SYNONYM, head))
        if kind is Kind.ERROR:
            self.correct(stored.text, target)

    def _set_apart(self, stored: Value, kind: Kind) -> None:
        """Take a value out of its group, to lead a new one or to stand alone."""
        if kind is not Kind.LEADING and stored.kind is Kind.SYNONYM:
            self._retarget(stored.text, self.head(stored))
        elif kind is not Kind.LEADING and any(value.target == stored.text for value in self):
            raise ConflictError(
                f"{quoted(stored.text)} has synonyms or errors, which would be left without it.",
                remedy="Remove them first, or make one of them the leading value.",
            )
        self._put(Value(stored.text, kind))

    def _must_be_removed(self, stored: Value) -> ConflictError:
        or_mark = Remedy(", or change its kind with ", _MARK)
        remedy = Remedy("Use ", _REMOVE, " first", or_mark, ".")
        return ConflictError(f"{self.describe(stored)}.", remedy=remedy)

    def _spelling_is_taken(self, stored: Value, leading: str) -> ConflictError:
        """Build the error for a stored value that was to lead or join the group of `leading`."""
        if stored.kind in _KINDS_IN_NO_GROUP:
            return self._must_be_removed(stored)
        if self.key(stored.text) == self.key(leading):
            alternatives = Remedy(", or see ", _LEAD, " and ", _MERGE)
            return ConflictError(
                f"{self.describe(stored)}, so it cannot lead a second group.",
                remedy=Remedy(f"Add to {quoted(self.head(stored))}", alternatives, "."),
            )
        return ConflictError(
            f"{self.describe(stored)}, so it cannot also belong to {quoted(leading)}.",
            remedy=Remedy("If the two groups are one, join them with ", _MERGE, "."),
        )
