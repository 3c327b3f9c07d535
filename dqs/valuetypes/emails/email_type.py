"""The type `email`. It unwraps an address, checks its syntax, and lower-cases its domain.

The email-validator library is only asked whether an address is valid, and never uses DNS. Its own
normal form is not written: that decodes Punycode, and lower-cases mailboxes such as `Info`.
"""

import re
from typing import TYPE_CHECKING
from unicodedata import category
from urllib.parse import unquote

from email_validator import EmailNotValidError, validate_email

from dqs.reasons import Reason, ReasonCode
from dqs.text.mojibake import repaired
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.emails.typos import MEANT_BY_ENDING, meant_domain, provider_by_slip
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.option_checks import check_format, check_no_locale
from dqs.valuetypes.protocol import Reading, TypeOptions

if TYPE_CHECKING:
    import pyarrow as pa

_NOT_AN_ADDRESS = Reason(ReasonCode.NOT_AN_EMAIL_ADDRESS)
_SEVERAL_ADDRESSES = Reason(ReasonCode.SEVERAL_EMAIL_ADDRESSES)

# The limits of RFC 5321.
_LONGEST_ADDRESS = 254
_LONGEST_MAILBOX = 64
_LONGEST_CELL = 1000
# This is not measured. It is high enough to be shown, and a type's suggestion is never applied.
_CONFIDENCE_IN_A_SLIP = 0.8

# Nearly all addresses have this shape, and a pattern is many times as quick as the library.
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_EVERYDAY_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@(?:{_LABEL}\.)+[a-z]{{2,63}}")
_PUNYCODE = "xn--"
# `jÃ¼rgen` would pass as letters and digits. Other signs prove nothing: `PÍŠA` decodes too.
_MISREAD_LATIN_LETTER = "Ã"

# `Ann <ann@example.org>`, or `Ann [mailto:ann@example.org]` as Outlook writes it.
_WITH_NAME = re.compile(
    r"""(?P<name>"(?:[^"\\]|\\.)*"\ *|[^<>;]*?)
        (?: <(?P<angled>[^<>]*)> | \[(?P<linked>mailto:[^][]*)\] )""",
    re.IGNORECASE | re.VERBOSE,
)
_LINK = re.compile(r"mailto: *(?P<address>[^?]*)(?P<query>\?\S*(?: [^@]*)?)?", re.IGNORECASE)
_FURTHER_RECIPIENT = re.compile(r"[?&](?:to|cc|bcc)=[^&]", re.IGNORECASE)
_AT_DOMAIN = re.compile(r"@[^\s@]+?\.\w")

# What is taken away to find an address to suggest: a label, a note, and signs at the ends.
_LABEL_OR_NOTE = re.compile(r"^[A-Za-z -]+:/*|\([^()@]*\)$")
_STRAY_SIGNS = " .,;:<>()[]\"'"
_SPACES_AROUND_SIGN = re.compile(r" *([@.]) *")


class EmailType:
    """An e-mail address in any script. Only its domain is put in lower case."""

    kind = TEXTS
    is_free_text = False

    def __init__(self, options: TypeOptions) -> None:
        self._options = options

    def check_options(self, *, are_new: bool) -> None:
        """Refuse a format and a locale, since an address has only one form."""
        check_no_locale("email", self._options)
        check_format("email", self._options, ())

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read an address. A repair of the address itself is only ever suggested."""
        if len(text) > _LONGEST_CELL:
            return Reading(fault=_NOT_AN_ADDRESS)
        text = tidy(text)
        address = _valid_address(text) or _valid_address(_unwrapped(keyboard_signs(text)))
        if address is None:
            return _not_an_address(keyboard_signs(text))
        if _MISREAD_LATIN_LETTER in address and (repair := repaired(address)) != address:
            return Reading(fault=_NOT_AN_ADDRESS, suggestion=_valid_address(repair))
        mailbox, _, domain = address.partition("@")
        if meant := meant_domain(domain):
            return Reading(
                value=address,
                fault=Reason(ReasonCode.SIMILAR, (meant,)),
                suggestion=f"{mailbox}@{meant}",
                confidence=_CONFIDENCE_IN_A_SLIP,
            )
        return Reading(address)

    def write(self, value: str) -> str:
        """Return the value, since an address has only one form."""
        return value

    def are_standard(self, texts: "pa.Array") -> "pa.Array":
        """Mark texts that are surely valid and need no change."""
        import pyarrow as pa  # slow to load
        import pyarrow.compute as pc

        is_everyday = pc.match_substring_regex(texts, f"^{_EVERYDAY_ADDRESS.pattern}$")
        is_short = pc.less_equal(pc.binary_length(texts), _LONGEST_MAILBOX)
        needs_a_look = pc.match_substring_regex(
            texts, rf"{_PUNYCODE}|\.(?:{'|'.join(MEANT_BY_ENDING)})$"
        )
        domains = pc.replace_substring_regex(texts, "^[^@]*@", "", max_replacements=1)
        is_slip = pc.is_in(domains, pa.array(list(provider_by_slip()), domains.type))
        return pc.and_not(pc.and_(is_everyday, is_short), pc.or_(needs_a_look, is_slip))


def _valid_address(text: str) -> str | None:
    """Return the text with its domain in lower case if it is one bare address, or else None."""
    mailbox, _, domain = text.partition("@")
    if len(text) > _LONGEST_ADDRESS or len(mailbox) > _LONGEST_MAILBOX:
        return None
    # `str.lower` would give a word's last Σ as ς, which makes another domain than σ does.
    domain = domain.replace("Σ", "σ").lower()
    address = f"{mailbox}@{domain}"
    if _EVERYDAY_ADDRESS.fullmatch(address) and _PUNYCODE not in domain:
        return address
    if _has_top_level_domain(domain) and _has_no_symbols(address) and _library_accepts(address):
        return address
    return None


def _has_top_level_domain(domain: str) -> bool:
    """Whether the domain has a period, and ends in Punycode or in two or more letters."""
    name, _, ending = domain.rpartition(".")
    is_word = len(ending) > 1 and all(category(character)[0] in "LM" for character in ending)
    return bool(name) and (is_word or ending.startswith(_PUNYCODE))


def _has_no_symbols(address: str) -> bool:
    """Whether all beyond ASCII is letters, marks and digits. The library lets `•` and `©` pass."""
    return all(character.isascii() or category(character)[0] in "LMN" for character in address)


def _library_accepts(address: str) -> bool:
    # The library refuses names such as `.local` and `.test`, which firms use on their own networks.
    # One more label hides the ending from that check, and from no other.
    try:
        validate_email(f"{address}.example", check_deliverability=False)
    except EmailNotValidError:
        return False
    return True


def _unwrapped(text: str) -> str:
    """Take the display name and `mailto:` off an address, unless they hold another address."""
    with_name = _WITH_NAME.fullmatch(text)
    if with_name is None:
        return _without_link(text)
    address = _without_link((with_name["angled"] or with_name["linked"] or "").strip())
    name = with_name["name"].strip(_STRAY_SIGNS)
    names_another = _AT_DOMAIN.search(name) and name.lower() != address.lower()
    return text if names_another else address


def _without_link(text: str) -> str:
    link = _LINK.fullmatch(text)
    if link is None or _FURTHER_RECIPIENT.search(link["query"] or ""):
        return text
    return tidy(unquote(link["address"]))


def _not_an_address(text: str) -> Reading:
    """Say why a text is no address, and suggest one if only signs or a note are in the way."""
    if len(_AT_DOMAIN.findall(unquote(text))) > 1:
        return Reading(fault=_SEVERAL_ADDRESSES)
    bare = _LABEL_OR_NOTE.sub("", _unwrapped(text.rstrip(" .,;"))).strip(_STRAY_SIGNS)
    mailbox, _, domain = _SPACES_AROUND_SIGN.sub(r"\1", bare).partition("@")
    domain = domain.replace(",", ".").replace("..", ".").lower()
    suggestion = _valid_address(f"{mailbox}@{meant_domain(domain) or domain}")
    return Reading(fault=_NOT_AN_ADDRESS, suggestion=suggestion)
