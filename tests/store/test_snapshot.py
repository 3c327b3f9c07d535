import json
import zlib
from hashlib import sha256

import pytest

from dqs.errors import StorageError
from dqs.store.formats import snapshot


def decode(content):
    document = json.dumps(content).encode()
    content_hash = sha256(document).hexdigest()
    return snapshot.decode(zlib.compress(document), snapshot.FORMAT, content_hash, "kb@2")


def with_domain(**parts):
    return {"domains": {"city": parts}}


@pytest.mark.parametrize(
    ("content", "part"),
    [
        pytest.param({"later": ["x"]}, "later", id="part of the knowledge base"),
        pytest.param(with_domain(later=["x"]), "later", id="part of a domain"),
        pytest.param({"composites": {"c": {"later": 1}}}, "later", id="part of a composite"),
        pytest.param(with_domain(settings={"later": True}), "settings", id="setting"),
        pytest.param(with_domain(settings={"type": "later"}), "settings", id="choice"),
        pytest.param(with_domain(values={"later": {"x": None}}), "values", id="kind of value"),
        pytest.param(with_domain(relations=[["a", "b", False, 1]]), "relations", id="relation"),
        pytest.param(with_domain(rules=[["a", "is numeric", 1]]), "rules", id="rule"),
        pytest.param(with_domain(rejections=[["a", "b", 1]]), "rejections", id="rejection"),
    ],
)
def test_what_a_newer_release_added_is_refused_and_not_dropped(content, part):
    with pytest.raises(StorageError, match=f"kb@2 .* newer dqs.*'{part}'. Upgrade dqs"):
        decode(content)
