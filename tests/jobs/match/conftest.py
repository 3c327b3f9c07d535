import shutil
from pathlib import Path

import pandas as pd
import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "customers.csv"


@pytest.fixture
def customers():
    """The example's customers, as a DataFrame of texts and as `customers.csv`."""
    shutil.copy(EXAMPLE, "customers.csv")
    return pd.read_csv("customers.csv", dtype=str, keep_default_na=False)
