"""Cleansing one record that is written as a line of CSV."""

import pandas as pd

import dqs

MAP = {"city": "city", "state": "state", "zip": "zip"}


def cleansed_row(kb, record, mapping=MAP, fill=False):
    """Return the record's row of the result, with an empty text for each NULL."""
    frame = pd.DataFrame([record.split(",")], columns=list(mapping))
    [row] = dqs.cleanse(frame, kb, mapping, fill=fill).fillna("").to_dict("records")
    return row


def summary_of(row, column):
    """Return a cell's output, status and suggestion as one text: `TX Suggested MA`."""
    return " ".join(row[f"{column}_{part}"] for part in ("Output", "Status", "Suggestion")).strip()


def summaries(kb, record, mapping=MAP, fill=False):
    """Cleanse the record, and return the summary of each column under its name."""
    row = cleansed_row(kb, record, mapping, fill)
    return {column: summary_of(row, column) for column in mapping}
