"""Edits of a domain's values, which keep each spelling in exactly one group."""

from collections.abc import Iterable, Iterator

from dqs.errors import ConflictError, NotFoundError, quoted
from dqs.knowledge.records import Kind, Value, entered
from dqs.text.keys import key


class Groups:
    """A domain's values by key, or just the whole groups that an edit touches."""

    def __init__(self, values: Iterable[Value] = (), case_sensitive: bool = False) -> None:
        self._case_sensitive = case_sensitive
        self._values = {key(value.text, case_sensitive): value for value in values}

    @classmethod
    def checked(cls, values: Iterable[Value], case_sensitive: bool) -> "Groups":
        """The same values under another rule for case, unless that makes two of them one."""
        groups = cls(case_sensitive=case_sensitive)
        for value in sorted(values, key=lambda value: value.text):
            if found := groups.get(value.text):
                raise ConflictError(
                    f"{quoted(found.text)} and {quoted(value.text)} would become one value."
                    " Use `dqs value remove` on one of them first."
                )
            groups._put(value)
        return groups

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values.values())

    def key(self, text: str) -> str:
        return key(text, self._case_sensitive)

    def get(self, text: str) -> Value | None:
        return self._values.get(self.key(text))

    def head(self, value: Value) -> str:
        """The leading value of the group. An invalid value or a placeholder stands alone."""
        if value.kind is Kind.ERROR and value.target:
            value = self._values[self.key(value.target)]
        return value.target or value.text

    def by_group(self) -> list[Value]:
        """The values in order of their leading value, each group together."""
        order = list(Kind)

        def place(value: Value) -> tuple[str, str, int, str]:
            head = self.head(value)
            return key(head), head, order.index(value.kind), value.text

        return sorted(self, key=place)

    def add(self, leading: str, synonyms: Iterable[str] = ()) -> None:
        found = self.get(leading := entered(leading))
        if found is None:
            self._put(Value(leading, Kind.LEADING))
        elif found.kind is Kind.LEADING:
            leading = found.text
        else:
            raise self._taken(found, leading)
        for synonym in map(entered, synonyms):
            found = self._claim(synonym, leading)
            if found is None or found.kind is Kind.ERROR:
                self._put(Value(synonym, Kind.SYNONYM, leading))

    def correct(self, wrong: str, right: str) -> None:
        wrong, right = entered(wrong), entered(right)
        if self.key(wrong) == self.key(right):
            raise ConflictError(
                f"{quoted(wrong)} and {quoted(right)} are one value in this domain. "
                "Its stored spelling is written for both; change that with `dqs value lead`."
            )
        target = self.get(right) or Value(right, Kind.LEADING)
        if target.kind not in (Kind.LEADING, Kind.SYNONYM):
            raise ConflictError(f"{self.describe(target)}, so it cannot be a correction.")
        found = self._claim(wrong, self.head(target))
        if found and found.kind is Kind.LEADING:
            raise ConflictError(
                f"{self.describe(found)}. Make {quoted(right)} lead first, with `dqs value lead`."
            )
        self._put(target)
        if found:
            self._retarget(found.text, target.text)
        self._put(Value(wrong, Kind.ERROR, target.text))

    def mark(self, text: str, kind: Kind) -> None:
        """Store an invalid value or a placeholder."""
        found = self.get(text := entered(text))
        if found is None:
            self._put(Value(text, kind))
        elif found.kind is not kind:
            raise ConflictError(f"{self.describe(found)}. Use `dqs value remove` first.")

    def merge(self, leading: str, others: Iterable[str]) -> None:
        head = self._leading_of(leading)
        for other in others:
            if (absorbed := self._leading_of(other)) != head:
                self._demote(absorbed, head)

    def lead(self, text: str) -> None:
        """Make a value lead its group. One that leads already takes the spelling given."""
        old = self._leading_of(text)
        found = self._find(text)
        if found.kind is Kind.LEADING:
            self._retarget(old, entered(text))
            self._put(Value(entered(text), Kind.LEADING))
        else:
            self._demote(old, found.text)
            self._put(Value(found.text, Kind.LEADING))

    def remove(self, texts: Iterable[str]) -> None:
        """Remove values. A leading value takes its group with it."""
        unwanted = {self._find(text).text for text in texts}
        for value, head in [(value, self.head(value)) for value in self]:
            if value.text in unwanted or head in unwanted:
                del self._values[self.key(value.text)]
            elif value.target in unwanted:  # an error for a synonym that goes
                self._put(value._replace(target=head))

    def insert(self, value: Value) -> None:
        """Add a whole record, as from a file. Its target must have been inserted before it."""
        if found := self.get(value.text):
            raise ConflictError(f"{quoted(value.text)} is listed twice: {self.describe(found)}.")
        if value.kind is Kind.LEADING:
            self.add(value.text)
        elif value.kind is Kind.SYNONYM:
            self.add(self._find(value.target or "").text, [value.text])
        elif value.kind is Kind.ERROR:
            self.correct(value.text, self._find(value.target or "").text)
        else:
            self.mark(value.text, value.kind)

    def _put(self, value: Value) -> None:
        self._values[self.key(value.text)] = value

    def _find(self, text: str) -> Value:
        if found := self.get(text):
            return found
        raise NotFoundError(f"No value {quoted(text)} in the domain. See `dqs value list`.")

    def _leading_of(self, text: str) -> str:
        found = self._find(text)
        if found.kind in (Kind.INVALID, Kind.PLACEHOLDER):
            raise ConflictError(f"{self.describe(found)}, so it is in no group.")
        return self.head(found)

    def _claim(self, text: str, leading: str) -> Value | None:
        found = self.get(text)
        if found and self.head(found) != leading:
            raise self._taken(found, leading)
        return found

    def _retarget(self, old: str, new: str) -> None:
        for value in [value for value in self if value.target == old]:
            self._put(value._replace(target=new))

    def _demote(self, old: str, new: str) -> None:
        for value in [v for v in self if v.kind is Kind.SYNONYM and v.target == old]:
            self._put(value._replace(target=new))
        self._put(Value(old, Kind.SYNONYM, new))

    def describe(self, value: Value) -> str:
        role = {
            Kind.LEADING: "the leading value of its own group",
            Kind.SYNONYM: "a synonym of {}",
            Kind.ERROR: "an error for {}",
            Kind.INVALID: "an invalid value",
            Kind.PLACEHOLDER: "a placeholder",
        }[value.kind]
        return f"{quoted(value.text)} is {role.format(quoted(self.head(value)))}"

    def _taken(self, found: Value, leading: str) -> ConflictError:
        if found.target is None and found.kind is not Kind.LEADING:
            return ConflictError(f"{self.describe(found)}. Use `dqs value remove` first.")
        if self.key(found.text) == self.key(leading):
            return ConflictError(
                f"{self.describe(found)}, so it cannot lead a second group. Add to "
                f"{quoted(self.head(found))}, or see `dqs value lead` and `dqs value merge`."
            )
        return ConflictError(
            f"{self.describe(found)}, so it cannot also belong to {quoted(leading)}. "
            "If the two groups are one, join them with `dqs value merge`."
        )
