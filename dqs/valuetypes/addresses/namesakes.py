"""Towns, people and courts whose names read like a street's: `Indian Trail`, `Mary Lane`."""

from dqs.text.word_lists import word_lists

# Towns of the US and Canada that end in a kind of street, without that last word.
_TOWNS = {
    "circle": "schall, social",
    "court": "gray, norwood",
    "lane": "cedar, green, johnson, long",
    "place": (
        "baldwin, carle, carleton, college, elmwood, la, meadows, miller, oak hills, southside,"
        " university, west university"
    ),
    "terrace": (
        "bellerose, cienegas, coral, grand, islip, juniata, mountlake, oakbrook, sun river,"
        " tarawa, temple, washington, woodson"
    ),
    "trail": "deer, indian",
}
_KINDS_OF_COURT = (
    "appeals appellate bankruptcy circuit city civil claims county criminal crown district family"
    " federal food high juvenile magistrates municipal probate superior supreme tax traffic"
)


def is_namesake(name: list[str], suffix: str) -> bool:
    """Whether a name and suffix with no house number may be a town, a court or a person.

    Both are given in lower case.
    """
    if " ".join(name) in _TOWNS.get(suffix, "").split(", "):
        return True
    if suffix == "court":
        return name[-1] in _KINDS_OF_COURT.split()
    # Lane is a surname too. `Maple Lane` has an ordinary word in front, and `Mary Lane` has none.
    if suffix == "lane" and len(name) <= 2:
        lists = word_lists()
        return lists.is_person(name[0]) and name[0] not in lists.ordinary
    return False
