from dqs.cleansing.discovery.typo_rate import chances_of_typo

# How many times as likely a text is to be a typo as to be a real value.
DOUBTFUL, SOUND, OBVIOUS_TYPO = 20, 0.05, 500


def test_the_same_evidence_counts_for_more_in_a_column_of_typos():
    in_clean, *_ = chances_of_typo([DOUBTFUL] + [SOUND] * 2000)
    in_dirty, *_ = chances_of_typo([DOUBTFUL] + [SOUND] * 1000 + [OBVIOUS_TYPO] * 1000)
    assert in_clean < 0.05
    assert in_dirty > 0.9
