"""Reading from a heading what its column is meant to hold."""

import re

from dqs.profiling.records import Content
from dqs.text.headings import heading_words

# The first that is found decides, so `Email Address` promises no street, and `Fax Date` no fax.
_WORDS_BY_CONTENT = {
    Content.DATE: r"date|dob|birthda(te|y)|datum|fecha",
    Content.EMAIL: r"e ?mails?|emailaddress|courriel|correo",
    Content.URL: r"urls?|web ?site|web ?page|web address|home ?page",
    Content.PHONE: r"(tele|cell|home|work)?phones?(number|no)?|tel|telefon[oe]?|fax|mobile|^cell$",
    Content.POSTAL_CODE: r"zip(code)?|post(al)? ?code|postal|plz|postleitzahl",
    Content.ADDRESS: r"(?<!ip )(?<!mac )(address|addr|street)",
}
# With one of these, a column is about a thing and does not hold it: `Phone type`, `Has e-mail`.
_ABOUT_IT = re.compile(
    r"\b(has|is|opt|type|kind|id|count|status|flag|verified|valid|consent|format|ext|extension"
    r"|name|model|price|sales|visits|subject|sent|source|created|updated|changed|modified|at|on|since"
    r"|time|timestamp)\b"
)


def promised_content(heading: str) -> Content | None:
    """Return what a heading such as `ShipZipCode` promises, if it names any of the types."""
    words = " ".join(heading_words(heading))
    if _ABOUT_IT.search(words):
        return None
    for content, pattern in _WORDS_BY_CONTENT.items():
        if re.search(rf"\b(?:{pattern})\b", words):
            return content
    return None
