from dqs.text.phrases import Match, PhraseFinder


def phrases_in(text, phrases):
    return [match.key for match in PhraseFinder(phrases).find(text)]


def test_a_phrase_is_found_in_any_case_and_spacing():
    matches = PhraseFinder(["New York"]).find("in NEW  york")
    assert list(matches) == [Match(start=3, end=12, key="new york")]


def test_the_longest_phrase_wins_and_matches_do_not_overlap():
    assert phrases_in("New York City", ["New", "New York", "York City"]) == ["new york"]


def test_a_part_of_a_word_is_not_found():
    assert phrases_in("Co-op Company", ["Co"]) == []
