"""Finding terms over HTTP."""

TEXTS = ["The door is open.", "Shut the doors in Alberta."]


def test_terms_are_extracted(program):
    answer = program.post("terms/extract", json={"texts": TEXTS}).json()
    assert answer["terms"] == [{"Term": "door", "Score": 2}]


def test_the_values_of_a_domain_are_looked_up(program):
    answer = program.post("terms/lookup", json={"texts": TEXTS, "kb": "geo", "domain": "state"})
    assert answer.json() == {"kb": "geo@1", "hits": [{"Row": 1, "Term": "AB", "Frequency": 1}]}


def test_a_list_of_terms_cannot_be_a_file_of_the_server(program, tmp_path):
    terms = tmp_path / "terms.txt"
    terms.write_text("door\n")
    program.post("terms/lookup", 422, json={"texts": TEXTS, "terms": str(terms)})
