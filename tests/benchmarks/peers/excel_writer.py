"""Save a result as a workbook with pandas. It is loaded from Parquet, which takes next to no time.

usage: excel_writer.py SOURCE DESTINATION ENGINE
"""

import sys

import pandas as pd

source, destination, engine = sys.argv[1:]
pd.read_parquet(source).to_excel(destination, index=False, engine=engine)
