"""What the number and date types share: a locale, and a format that is a layout (`#,##0.00`)."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar

from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy
from dqs.valuetypes.kinds import ValueKind
from dqs.valuetypes.locales import check_locale
from dqs.valuetypes.protocol import TypeOptions

_PLACES_FOR_DIGITS = frozenset("0#dDyY")


class LayoutType(ABC):
    """A type that writes in a layout, but only in one whose results it would read back rightly."""

    kind: ValueKind
    is_free_text = False

    example_layouts: ClassVar[str]
    trial_values: ClassVar[tuple[Any, ...]]  # a layout is tried by writing and reading these

    def __init__(self, options: TypeOptions) -> None:
        self._options = options

    def check_options(self, *, are_new: bool) -> None:
        """Refuse an unknown locale, a format that is no layout, or a new layout that misleads."""
        check_locale(self._options.locale)
        if self._options.format and _PLACES_FOR_DIGITS.isdisjoint(self._options.format):
            raise self._no_layout()
        if are_new:
            self._try_layout()

    def write(self, value: Any) -> str | None:
        """Write the value. A stored layout that is unsound writes nothing, and so harms no cell."""
        return self._in_layout(value) if self._has_sound_layout else None

    @abstractmethod
    def _in_layout(self, value: Any) -> str | None:
        """Write the value, or raise a `ValueError` or `KeyError` if the layout makes no sense."""

    @abstractmethod
    def _is_misread(self, written: str, value: Any) -> bool:
        """Whether this type would take what it wrote for another value."""

    @cached_property
    def _has_sound_layout(self) -> bool:
        try:
            self._try_layout()
        except InputError:
            return False
        return True

    def _try_layout(self) -> None:
        """Raise an error if the layout is not understood, or its results would be misread."""
        if not self._options.format:
            return
        for value in self.trial_values:
            try:
                written = self._in_layout(value)
            except (ValueError, KeyError):
                raise self._no_layout() from None
            if written is not None and self._is_misread(written, value):
                raise InputError(
                    f"That layout writes {self.kind.canonical(value)} as {quoted(written)}, which"
                    " this domain would read as something else.",
                    remedy=Remedy("Choose one that suits its ", Option("locale"), "."),
                )

    def _no_layout(self) -> InputError:
        return InputError(
            f"{quoted(self._options.format or '')} is no layout.",
            remedy=f"Write one such as {self.example_layouts}.",
        )
