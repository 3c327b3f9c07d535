"""Read a workbook with Polars, and do nothing else.

usage: excel_reader.py SOURCE
"""

import sys

import polars as pl

pl.read_excel(sys.argv[1])
