"""Write the list of US towns that `us-address` reads. Run: python -m scripts.build_towns

The towns are GeoNames' places of 500 people or more. Each line has the key of a name, and then the
codes of the states that have a town of that name. Large cities abroad are listed too, and marked.
"""

from collections import defaultdict

from dqs.valuetypes.addresses.usps import places
from dqs.valuetypes.addresses.usps.words import cut_into_words
from scripts.name_sources import cities
from scripts.package_data import write_lines

TERRITORIES = "AS", "GU", "MP", "PR", "VI"  # GeoNames lists these as countries
SMALLEST_FOREIGN_CITY = 100_000
# What people write on letters, where GeoNames has another name.
POSTAL_NAMES = {"New York City": ["New York", "NYC"], "The Bronx": ["Bronx"]}


def state_of(city: dict) -> str | None:
    """Return the code of the city's state or territory, or None if it is not in the US."""
    if city["countrycode"] == "US":
        return city["admin1code"]
    return city["countrycode"] if city["countrycode"] in TERRITORIES else None


def states_by_town() -> dict[str, set[str]]:
    """Collect the states of each name. The largest place of a name comes first."""
    states = defaultdict(set)
    seen = set()
    foreign_cities = set()
    for city in cities():
        state = state_of(city)
        for name in [city["name"], *POSTAL_NAMES.get(city["name"], [])]:
            key = places.town_key(cut_into_words(name.replace("-", " ")).texts)
            if state:
                states[key].add(state)
                if key not in seen:
                    states[key].add(places.MOSTLY_AMERICAN)
            elif city["population"] >= SMALLEST_FOREIGN_CITY and key.isascii():
                foreign_cities.add(key)
            seen.add(key)
    return {key: {places.ABROAD} for key in foreign_cities} | states


if __name__ == "__main__":
    lines = [" ".join([key, *sorted(states)]) for key, states in sorted(states_by_town().items())]
    write_lines("valuetypes/addresses/usps/towns.txt.gz", lines)
