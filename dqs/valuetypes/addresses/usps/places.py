"""The states and towns of the US. scripts/build_towns.py writes the list of towns."""

import gzip
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from unicodedata import normalize

# In the list of towns, this stands beside the states of a name whose largest bearer is in the US.
MOSTLY_AMERICAN = "US"
# This stands beside the name of a large city abroad that no town in the US has.
ABROAD = "XX"

# The states, territories and military regions, by the first digit of their ZIP codes.
_STATES_BY_ZONE = {
    "0": """CT CONNECTICUT CONN, MA MASSACHUSETTS MASS, ME MAINE, NH NEW_HAMPSHIRE, NJ NEW_JERSEY,
        PR PUERTO_RICO, RI RHODE_ISLAND, VI VIRGIN_ISLANDS, VT VERMONT, AE""",
    "1": "DE DELAWARE, NY NEW_YORK N_Y, PA PENNSYLVANIA PENN PENNA",
    "2": """DC DISTRICT_OF_COLUMBIA D_C, MD MARYLAND, NC NORTH_CAROLINA N_CAROLINA,
        SC SOUTH_CAROLINA S_CAROLINA, VA VIRGINIA, WV WEST_VIRGINIA W_VIRGINIA W_VA""",
    "3": "AL ALABAMA ALA, FL FLORIDA FLA, GA GEORGIA, MS MISSISSIPPI MISS, TN TENNESSEE TENN, AA",
    "4": "IN INDIANA IND, KY KENTUCKY, MI MICHIGAN MICH, OH OHIO",
    "5": """IA IOWA, MN MINNESOTA MINN, MT MONTANA MONT, ND NORTH_DAKOTA N_DAKOTA,
        SD SOUTH_DAKOTA S_DAKOTA, WI WISCONSIN WIS WISC""",
    "6": "IL ILLINOIS ILL, KS KANSAS KAN KANS, MO MISSOURI, NE NEBRASKA NEB NEBR",
    "7": "AR ARKANSAS ARK, LA LOUISIANA, OK OKLAHOMA OKLA, TX TEXAS TEX",
    "8": """AZ ARIZONA ARIZ, CO COLORADO COLO, ID IDAHO, NM NEW_MEXICO, NV NEVADA NEV, UT UTAH,
        WY WYOMING WYO""",
    "9": """AK ALASKA, AS AMERICAN_SAMOA, CA CALIFORNIA CAL CALIF, FM, GU GUAM, HI HAWAII, MH, MP,
        OR OREGON ORE, PW, WA WASHINGTON WASH, AP""",
}
_SHORT_FORMS_IN_TOWNS = {
    "EAST": "E",
    "FORT": "FT",
    "HEIGHTS": "HTS",
    "MOUNT": "MT",
    "NORTH": "N",
    "SAINT": "ST",
    "SAINTE": "STE",
    "SOUTH": "S",
    "TOWNSHIP": "TWP",
    "WEST": "W",
}


def _index_states() -> tuple[dict[str, str], dict[str, str]]:
    """Return the code for each name of a state, and the first digit of each code's ZIP codes."""
    codes: dict[str, str] = {}
    zones = {}
    for zone, states in _STATES_BY_ZONE.items():
        for state in states.split(","):
            names = [name.replace("_", " ") for name in state.split()]
            codes |= dict.fromkeys(names, names[0])
            zones[names[0]] = zone
    return codes, zones


STATE_CODES, ZIP_ZONES = _index_states()


def town_key(words: Sequence[str]) -> str:
    """Return what all spellings of a town share: `SAINT JOHN'S` and `ST JOHNS` give `STJOHNS`."""
    key = "".join([_SHORT_FORMS_IN_TOWNS.get(word, word) for word in words])
    if key.isascii() and key.isalpha():
        return key
    return "".join(filter(str.isalnum, normalize("NFKD", key)))


def states_with_town(words: Sequence[str]) -> Sequence[str]:
    """Return the codes of the states with a town of this name, and the marks above."""
    return _towns().get(town_key(words), "").split()


@cache
def _towns() -> dict[str, str]:
    lines = gzip.decompress((files(__package__) / "towns.txt.gz").read_bytes()).decode()
    return dict(line.split(" ", 1) for line in lines.splitlines())
