"""What a column's name says about its role."""

import re

from dqs.matching.roles import Role
from dqs.text.keys import key, without_accents

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|[\W_]+")

# The first pattern that occurs in a name decides. Each must match whole words.
_ROLE_BY_PATTERN = {
    "e ?mail(address)?|courriel|correo": Role.EMAIL,
    "(tele|cell|mobile|home|work)?phone(number|no)?|tel|telefono?|mobile|cell|fax": Role.PHONE,
    "zip(code)?|post ?code|postal(code)?|plz|pin ?code|cep": Role.POSTAL_CODE,
    "(birth ?|)place|place of birth|city|town|suburb|locality|state|province|region|county|country"
    "|district|ort|stadt|ville|gender|sex|type|category|status|source|suffix|salutation|prefix"
    "|brand|month|size|colou?r|lat|latitude|lng|lon|longitude|price|amount": Role.CATEGORY,
    "dob|birth ?(date|day)|date ?of ?birth|born|date|geburtsdatum": Role.DATE,
    "(first|given|fore|christian|middle|nick|f|m) ?names?|first|given|middle|vorname|prenom"
    "|voornaam": Role.GIVEN_NAME,
    "(last|family|maiden|sur|l) ?names?|last$|nachname|apellidos?|achternaam|cognome": Role.SURNAME,
    "(street|house|building|unit|apt) ?(number|num|no|nr)": Role.ADDRESS,
    "id|ssn|sin|nino|passport|licen[cs]e|tax|vat|ein|npi|mrn|duns|iban|sku|upc|ean|gtin|isbn|doi"
    "|account (number|no)": Role.IDENTIFIER,
    "(?<!ip )(?<!web )address|addr|street|adresse|strasse|direccion|apt": Role.ADDRESS,
    "description|notes?|comments?|remarks?|title|product|item|url|website|occupation|job"
    "|director|manager|authors": Role.TEXT,
    "company(name)?|organi[sz]ation|org|business|firma?|employer|vendor|supplier|institution"
    "|affiliation|agency|school|hospital|restaurant|store|site|facility": Role.ORGANISATION,
    "full ?name": Role.FULL_NAME,
}
_BOOKKEEPING = (
    "created|updated|modified|loaded|imported|inserted|entered|added|timestamp|signup|sign up"
    "|signed up|joined|registered|since|last (seen|login|order|purchase|contact|visit)"
)
_ROW_NUMBER = "id|key|uuid|guid|row|rownum|index|idx|seq|line|record"


def heading_words(name: str) -> str:
    """Write a column's name as words in lower case: `BirthDate_2` becomes `birth date 2`."""
    return without_accents(key(_WORD_BREAK.sub(" ", name)))


def role_by_heading(name: str) -> Role | None:
    """Return the role that a column's name suggests, if it suggests one."""
    return next((role for words, role in _ROLE_BY_PATTERN.items() if has_word(name, words)), None)


def names_an_event(name: str) -> bool:
    """Tell whether the column says when a record was handled, and not what it describes."""
    return has_word(name, _BOOKKEEPING)


def names_a_row_number(name: str) -> bool:
    """Tell whether the name is one that a table's own numbering would have."""
    return has_word(name, _ROW_NUMBER)


def names_the_thing(name: str) -> bool:
    """Tell whether the column holds what a record's subject is called."""
    return has_word(name, "name|title|product|item") and role_by_heading(name) is not Role.CATEGORY


def has_word(name: str, pattern: str) -> bool:
    """Tell whether a pattern matches whole words of a column's name."""
    return bool(re.search(rf"\b({pattern})\b", heading_words(name)))
