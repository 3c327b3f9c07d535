"""Copy a table with Polars, which shows about how little time its formats can take."""

import sys
from pathlib import Path

import polars as pl

source, destination = map(Path, sys.argv[1:])
if source.suffix == ".jsonl":
    pl.read_ndjson(source).write_ndjson(destination)
elif source.suffix == ".parquet":
    pl.read_parquet(source).write_parquet(destination)
else:
    pl.read_csv(source, infer_schema=False).write_csv(destination)
