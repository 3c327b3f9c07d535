"""What a column's name says about its role."""

import re

from dqs.matching.roles import Role
from dqs.text.headings import heading_words

_BIRTH = "dob|birth|born"
# The first pattern that occurs in a name decides. Each must match whole words, without accents.
_ROLE_BY_PATTERN = {
    "e ?mail(address)?|courriel|correo": Role.EMAIL,
    "(tele|cell|mobile|home|work)?phone(number|num|no)?|tel|tele?fo+n[oe]?|mobile|cell|fax|movil"
    "|celular|handy|телефон|电话": Role.PHONE,
    "zip(code)?|post ?code|postal(code)?|plz|postleitzahl|pin ?code|cep|cp|postnummer|pocztowy"
    "|邮编": Role.POSTAL_CODE,
    rf"({_BIRTH}) ?(year|yr|month)|(year|month) of birth|yob": Role.DATE,
    "(birth ?|)place|place of birth|city|town|suburb|locality|state|province|region|county|country"
    "|district|ort|stadt|ville|ciudad|cidade|citta|plaats|gender|sex|type|category|status|source"
    "|suffix|salutation|prefix|brand|year|month|size|colou?r|lat|latitude|lng|lon|longitude|price"
    "|amount|salary|balance|total|revenue|quantity|qty|rep|assigned": Role.CATEGORY,
    "dob|birth ?(date|day)|date ?of ?birth|born|date|geburtsdatum": Role.DATE,
    "(first|given|fore|christian|middle|midl|mid|nick|f|m) ?(names?|nm)|first|given|middle|vorname"
    "|prenoms?|voornaam|fornamn|fornavn|etunimi|imie|jmeno|имя|名": Role.GIVEN_NAME,
    "(last|family|maiden|sur|l) ?(names?|nm)|last$|nachname|familienname|famille|apellidos?"
    "|achternaam|cognome|sobrenome|efternamn|e[ft]ternavn|sukunimi|nazwisko|prijmeni|фамилия"
    "|姓": Role.SURNAME,
    "(street|house|building|unit|apt) ?(number|num|no|nr)|hausnummer|huisnummer": Role.ADDRESS,
    "id|ssn|sin|nino|passport|licen[cs]e|tax|vat|ein|npi|mrn|duns|iban|sku|upc|ean|gtin|isbn|doi"
    "|mpn|serial|vin|"
    "(account|model|part|order|invoice|ticket|receipt) ?(number|num|no)": Role.IDENTIFIER,
    "(?<!ip )(?<!web )address|addr|street|adres(se?)?|strasse|anschrift|straat|direccion|domicilio"
    "|endereco|indirizzo|ulica|osoite|apt|адрес|地址|住所": Role.ADDRESS,
    "description|notes?|comments?|remarks?|title|product|item|url|website|occupation|job"
    "|director|manager|authors?|artists?|album|song|track|venue"
    "|spouse|guardian|parent|doctor": Role.TEXT,
    "company(name)?|organi[sz]ation|org|business|firma?|employer|vendor|supplier|institution"
    "|affiliation|agency|school|hospital|restaurant|store|site|facility|empresa|entreprise"
    "|societe|unternehmen|bedrijf": Role.ORGANISATION,
    "full ?name|姓名|氏名|名前|이름|фио": Role.FULL_NAME,
}
_BOOKKEEPING = (
    "created?|creation|updated?|modified|loaded|imported|inserted|entered|entry|added|timestamp"
    "|signup|sign up|signed up|join(ed)?|regist[a-z]*|since"
    "|last (seen|login|contact(ed)?|activity)"
)
_DEALINGS = "order|purchased?|visit|invoice|admission|transaction|ticket|receipt"
_ROW_NUMBER = "id|key|uuid|guid|row|rownum|index|idx|seq|line|record"


def role_by_heading(name: str) -> Role | None:
    """Return the role that a column's name suggests, if it suggests one."""
    return next((role for words, role in _ROLE_BY_PATTERN.items() if has_word(name, words)), None)


def names_a_birth(name: str) -> bool:
    """Tell whether the column is about somebody's birth."""
    return has_word(name, f"{_BIRTH}|birthdate|birthday|dateofbirth|geburtsdatum")


def names_an_event(name: str) -> bool:
    """Tell whether the column says when a record was handled, and not what it describes."""
    return has_word(name, _BOOKKEEPING)


def names_a_dealing(name: str) -> bool:
    """Tell whether the column is about an order, a visit or the like."""
    return has_word(name, _DEALINGS)


def names_a_source(name: str) -> bool:
    """Tell whether the column says which system a record came from."""
    return has_word(name, "^(data |record )?(source|src|system)( system| file)?$")


def is_numbered_only(name: str) -> bool:
    """Tell whether the name gives only the column's place, as `c1` and `Column 2` do."""
    return has_word(name, r"^([a-z]|col|column|field|unnamed|var)? ?\d+$")


def names_a_row_number(name: str) -> bool:
    """Tell whether the name is one that a table's own numbering would have."""
    return has_word(name, _ROW_NUMBER)


def names_the_thing(name: str) -> bool:
    """Tell whether the column holds what a record's subject is called."""
    return (
        has_word(name, "name|title|product|item|song")
        and role_by_heading(name) is not Role.CATEGORY
    )


def has_word(name: str, pattern: str) -> bool:
    """Tell whether a pattern matches whole words of a column's name."""
    return bool(re.search(rf"\b({pattern})\b", " ".join(heading_words(name, numbers=True))))
