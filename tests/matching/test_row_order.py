"""Results do not depend on the order of the rows, even where the search has to leave pairs out."""

import numpy as np
import pyarrow as pa
import pytest

from dqs.matching import MatchStatus, choose_setup, find_duplicates, link_records
from tests.matching.made_up_tables import firm, person, table_of, title

pytestmark = pytest.mark.parametrize("kind", [person, firm, title])


def with_identical_rows(table):
    return pa.concat_tables([table, table[:30]])


def in_order(table, seed):
    """Shuffle a table. Each row's key is the number that it had."""
    keys = np.random.default_rng(seed).permutation(table.num_rows)
    return table.take(keys), keys


def outcome_by_key(result, keys, partner_keys):
    assert (result.status == MatchStatus.MATCHED).sum() > 40
    partners = np.append(partner_keys, -1)[result.partner]
    outcomes = zip(result.status, np.nan_to_num(result.confidence), partners, strict=True)
    return dict(zip(keys, outcomes, strict=True))


def test_duplicates_are_the_same_in_any_order(kind):
    def duplicates(seed):
        table, keys = in_order(with_identical_rows(table_of(kind, 500, seed=1)), seed)
        result = find_duplicates(table, choose_setup(table), keys=pa.array(keys))
        return dict(zip(keys, result.cluster, strict=True)), outcome_by_key(result, keys, keys)

    assert duplicates(seed=1) == duplicates(seed=2)


def test_links_are_the_same_in_any_order(kind):
    both = table_of(kind, 600, seed=2)

    def links(seed):
        table, keys = in_order(with_identical_rows(both[:250]), seed)
        other, other_keys = in_order(with_identical_rows(both[250:]), seed)
        setup = choose_setup(table, other)
        result = link_records(
            table, other, setup, keys=pa.array(keys), other_keys=pa.array(other_keys)
        )
        return outcome_by_key(result, keys, other_keys)

    assert links(seed=1) == links(seed=2)
