"""Find the duplicate customers with Splink, set up in the way of its tutorial.

usage: splink_script.py SOURCE DESTINATION

The steps and comparisons are the tutorial's, with one more comparison for each further column. Its
blocking rules are for a thousand records, so here each rule takes two columns or a rare one.
"""

import sys

import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

source, destination = sys.argv[1:]
database = DuckDBAPI()
records = database.duckdb_con.read_csv(source, all_varchar=True).to_arrow_table()
settings = SettingsCreator(
    link_type="dedupe_only",
    unique_id_column_name="id",
    comparisons=[
        cl.NameComparison("first_name"),
        cl.NameComparison("surname"),
        cl.LevenshteinAtThresholds("dob", 1),
        cl.LevenshteinAtThresholds("street", [2, 5]),
        cl.ExactMatch("city").configure(term_frequency_adjustments=True),
        cl.LevenshteinAtThresholds("phone", 1),
        cl.EmailComparison("email"),
    ],
    blocking_rules_to_generate_predictions=[
        block_on("first_name", "surname"),
        block_on("surname", "dob"),
        block_on("first_name", "dob"),
        block_on("street", "zip"),
        block_on("phone"),
        block_on("email"),
    ],
)
linker = Linker(database.register(records, dataset_display_name="customers"), settings)
linker.training.estimate_probability_two_random_records_match(
    [block_on("first_name", "surname", "dob"), block_on("email")], recall=0.8
)
linker.training.estimate_u_using_random_sampling(max_pairs=1e6)
linker.training.estimate_parameters_using_expectation_maximisation(
    block_on("first_name", "surname")
)
linker.training.estimate_parameters_using_expectation_maximisation(block_on("dob", "city"))
pairs = linker.inference.predict(threshold_match_probability=0.2)
clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, 0.9)
clusters.as_duckdbpyrelation().write_csv(destination)
