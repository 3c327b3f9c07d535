"""What a password must be like, and hashing it with Argon2."""

import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from dqs.errors import InputError

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 256
MOST_HASHES_AT_ONCE = 2  # each takes 64 MB

_FEWEST_DIFFERENT_CHARACTERS = 4
# A password that is a piece of one of these is among the first that anyone would try.
_OBVIOUS = (
    "01234567890",
    "9876543210",
    "abcdefghijklmnopqrstuvwxyz",
    "qwertyuiop",
    "qwertzuiop",
    "azertyuiop",
    "asdfghjkl",
    "password1234567890",
    "changeme",
)

_hasher = PasswordHasher()
_turns = threading.BoundedSemaphore(MOST_HASHES_AT_ONCE)


def hash_new(password: str, user_name: str) -> str:
    """Hash a password that a user is to get, or say why it will not do."""
    password = _normalized(password)
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in password):
        raise InputError("A password is one line of text, with no tabs or other control codes.")
    folded = password.casefold()
    is_obvious = any(folded in text for text in (*_OBVIOUS, user_name.casefold()))
    if is_obvious or len(set(folded)) < _FEWEST_DIFFERENT_CHARACTERS:
        raise InputError(
            "That password is too easy to guess.", remedy="A few unrelated words make a good one."
        )
    with _turns:
        return _hasher.hash(password)


def matches(password: str, password_hash: str | None) -> bool:
    """Check a password. With no hash it takes as long, so the time tells nobody who is a user."""
    encoded = _normalized(password).encode(errors="surrogatepass")
    with _turns:
        if password_hash is None:
            _hasher.hash(encoded)
            return False
        try:
            return _hasher.verify(password_hash, encoded)
        except (VerificationError, InvalidHashError):
            return False


def _normalized(password: str) -> str:
    """Keyboards differ in whether they send `é` as one character or two."""
    return unicodedata.normalize("NFKC", password)
