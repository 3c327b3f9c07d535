"""Why a cell got its verdict, and the one table of the words that a result has for it.

Code decides by `reason.code`. Words are made with `str(reason)`, only on the way out to a user.
"""

from enum import IntEnum, auto
from typing import NamedTuple


class ReasonCode(IntEnum):
    """The kinds of reason. Each has a line in `WORDINGS`. The numbers are never stored."""

    # Blanks and stored values.
    EMPTY = auto()
    REQUIRED = auto()
    PLACEHOLDER = auto()
    DOMAIN_VALUE = auto()
    STANDARDIZED = auto()
    SYNONYM = auto()
    KNOWN_ERROR = auto()
    KNOWN_INVALID = auto()
    REPAIRED_ENCODING = auto()
    # Rewrites.
    CORRECTED_BY_REWRITE = auto()
    REWRITE_DOES_NOT_SETTLE = auto()
    REWRITE_TOO_LONG = auto()
    # Values that the domain does not list.
    TERM_RELATION = auto()
    SIMILAR = auto()
    FAILED_RULE = auto()
    PASSED_RULES = auto()
    NOT_IN_DOMAIN = auto()
    NEW_VALUE = auto()
    # Faults that a value type finds.
    DOES_NOT_FIT_FORMAT = auto()
    NOT_AN_INTEGER = auto()
    NOT_A_NUMBER = auto()
    AMBIGUOUS_NUMBER = auto()
    CURRENCY_SIGN = auto()
    TOO_FEW_DIGITS = auto()
    NOT_A_DATE = auto()
    AMBIGUOUS_DATE = auto()
    MONTH_BEFORE_DAY = auto()
    DAY_BEFORE_MONTH = auto()
    WRONG_WEEKDAY = auto()
    TWO_DIGIT_YEAR = auto()
    TIME_OF_DAY = auto()
    NOT_A_US_ADDRESS = auto()
    MAY_NOT_BE_A_US_ADDRESS = auto()
    AMBIGUOUS_ADDRESS = auto()
    # Faults of phone numbers, e-mail addresses, postal codes and identifiers.
    TOO_MANY_DIGITS = auto()
    WRONG_LENGTH = auto()
    SCIENTIFIC_NOTATION = auto()
    OTHER_TEXT = auto()
    UNUSUAL_GROUPS = auto()
    NOT_A_PHONE_NUMBER = auto()
    NO_AREA_CODE = auto()
    NO_REGION = auto()
    NO_PLUS_SIGN = auto()
    WRITTEN_AS_ABROAD = auto()
    SEVERAL_PHONE_NUMBERS = auto()
    LETTERS_FOR_DIGITS = auto()
    NOT_IN_NUMBERING_PLAN = auto()
    NOT_AN_EMAIL_ADDRESS = auto()
    SEVERAL_EMAIL_ADDRESSES = auto()
    NOT_A_POSTAL_CODE = auto()
    WRONG_CHARACTERS = auto()
    WRONG_CHECK_DIGIT = auto()
    UNKNOWN_PART = auto()
    NO_COUNTRY_CODE = auto()
    NOT_IN_STANDARD_FORM = auto()
    # Composite domains.
    CORRECTED_BY_RULE = auto()
    RULES_DISAGREE = auto()
    RULE_GIVES_UNKNOWN_VALUE = auto()
    KNOWN_COMBINATION = auto()
    CORRECTED_BY_COMBINATION = auto()
    UNKNOWN_COMBINATION = auto()
    FILLED = auto()
    ONLY_KNOWN_FILLING = auto()
    MOVED_FROM = auto()
    MOVED_TO = auto()
    TOO_MANY_PARTS = auto()
    OF_MEMBERS = auto()
    # A steward's decisions on a project's result.
    APPROVED = auto()
    KEPT = auto()
    RETYPED = auto()
    MARKED_INVALID = auto()


# Users filter their results by these words, so they do not change. `{0}` and `{1}` stand for a
# reason's first and second detail, `{choices}` for all of them joined by "or", and `{steps}` for
# all of them joined by "then".
WORDINGS = {
    ReasonCode.EMPTY: "Empty value",
    ReasonCode.REQUIRED: "Value is required",
    ReasonCode.PLACEHOLDER: "Placeholder",
    ReasonCode.DOMAIN_VALUE: "Domain value",
    ReasonCode.STANDARDIZED: "Standardized",
    ReasonCode.SYNONYM: "Corrected to leading value",
    ReasonCode.KNOWN_ERROR: "Known error",
    ReasonCode.KNOWN_INVALID: "Known invalid value",
    ReasonCode.REPAIRED_ENCODING: "Repaired encoding",
    ReasonCode.CORRECTED_BY_REWRITE: "Corrected by rewrite '{steps}'",
    ReasonCode.REWRITE_DOES_NOT_SETTLE: "Would be rewritten again by '{0}'",
    ReasonCode.REWRITE_TOO_LONG: "Grows too long by rewrite '{0}'",
    ReasonCode.TERM_RELATION: "Term based relation",
    ReasonCode.SIMILAR: "Similar to '{0}'",
    ReasonCode.FAILED_RULE: "Failed rule '{0}'",
    ReasonCode.PASSED_RULES: "Passed domain rules",
    ReasonCode.NOT_IN_DOMAIN: "Not in domain",
    ReasonCode.NEW_VALUE: "New value",
    ReasonCode.DOES_NOT_FIT_FORMAT: "Does not fit the format",
    ReasonCode.NOT_AN_INTEGER: "Not an integer",
    ReasonCode.NOT_A_NUMBER: "Not a number",
    ReasonCode.AMBIGUOUS_NUMBER: "Ambiguous number: {choices}",
    ReasonCode.CURRENCY_SIGN: "Has a currency sign",
    ReasonCode.TOO_FEW_DIGITS: "Has too few digits",
    ReasonCode.NOT_A_DATE: "Not a date",
    ReasonCode.AMBIGUOUS_DATE: "Ambiguous date: {choices}",
    ReasonCode.MONTH_BEFORE_DAY: "Has the month before the day",
    ReasonCode.DAY_BEFORE_MONTH: "Has the day before the month",
    ReasonCode.WRONG_WEEKDAY: "Has another day of the week",
    ReasonCode.TWO_DIGIT_YEAR: "Year has two digits",
    ReasonCode.TIME_OF_DAY: "Has a time of day",
    ReasonCode.NOT_A_US_ADDRESS: "Not a US address",
    ReasonCode.MAY_NOT_BE_A_US_ADDRESS: "May not be a US address",
    ReasonCode.AMBIGUOUS_ADDRESS: "Ambiguous word in address: '{0}'",
    ReasonCode.TOO_MANY_DIGITS: "Has too many digits",
    ReasonCode.WRONG_LENGTH: "Has the wrong length",
    ReasonCode.SCIENTIFIC_NOTATION: "Is in scientific notation",
    ReasonCode.OTHER_TEXT: "Has other text",
    ReasonCode.UNUSUAL_GROUPS: "Has unusual groups of digits",
    ReasonCode.NOT_A_PHONE_NUMBER: "Not a phone number",
    ReasonCode.NO_AREA_CODE: "Has no area code",
    ReasonCode.NO_REGION: "Has no country code, and no region to read it by",
    ReasonCode.NO_PLUS_SIGN: "Has no + before its country code",
    ReasonCode.WRITTEN_AS_ABROAD: "Is written as in another country",
    ReasonCode.SEVERAL_PHONE_NUMBERS: "Has more than one phone number",
    ReasonCode.LETTERS_FOR_DIGITS: "Has letters in place of digits",
    ReasonCode.NOT_IN_NUMBERING_PLAN: "Has an unknown area code or exchange",
    ReasonCode.NOT_AN_EMAIL_ADDRESS: "Not an e-mail address",
    ReasonCode.SEVERAL_EMAIL_ADDRESSES: "Has more than one e-mail address",
    ReasonCode.NOT_A_POSTAL_CODE: "Not a postal code",
    ReasonCode.WRONG_CHARACTERS: "Has wrong characters",
    ReasonCode.WRONG_CHECK_DIGIT: "Has a wrong check digit",
    ReasonCode.UNKNOWN_PART: "Has an unknown part",
    ReasonCode.NO_COUNTRY_CODE: "Has no country code",
    ReasonCode.NOT_IN_STANDARD_FORM: "Not in its standard form",
    ReasonCode.CORRECTED_BY_RULE: "Corrected by rule '{0}'",
    ReasonCode.RULE_GIVES_UNKNOWN_VALUE: "Rule '{0}' gives a value that the domain lacks",
    ReasonCode.RULES_DISAGREE: "Rules '{0}' and '{1}' disagree",
    ReasonCode.KNOWN_COMBINATION: "Known combination",
    ReasonCode.CORRECTED_BY_COMBINATION: "Corrected by known combination",
    ReasonCode.UNKNOWN_COMBINATION: "Not a known combination",
    ReasonCode.FILLED: "Filled from known combination",
    ReasonCode.ONLY_KNOWN_FILLING: "Only one known combination fits, but there may be others",
    ReasonCode.MOVED_FROM: "Filled from the cell of {0}",
    ReasonCode.MOVED_TO: "Also held the value of {0}",
    ReasonCode.TOO_MANY_PARTS: "Has over {0} parts",
    ReasonCode.OF_MEMBERS: "{member}: {reason}",  # once for each member, joined by "; "
    ReasonCode.APPROVED: "Approved by {0}",
    ReasonCode.KEPT: "Kept by {0}",
    ReasonCode.RETYPED: "Retyped by {0}",
    ReasonCode.MARKED_INVALID: "Marked invalid by {0}",
}


class Reason(NamedTuple):
    """Why a cell got its verdict: `Reason(ReasonCode.FAILED_RULE, ("zip-shape",))`.

    The verdict on a whole composite domain has the code `OF_MEMBERS`, and in `of_members` the name
    and the reason of each member that decided it.
    """

    code: ReasonCode
    details: tuple[str, ...] = ()
    of_members: tuple[tuple[str, "Reason"], ...] = ()

    def __str__(self) -> str:
        """The reason in the words that users see."""
        wording = WORDINGS[self.code]
        if self.details:
            choices, steps = " or ".join(self.details), "', then '".join(self.details)
            return wording.format(*self.details, choices=choices, steps=steps)
        if self.of_members:
            return "; ".join(
                wording.format(member=member, reason=reason) for member, reason in self.of_members
            )
        return wording
