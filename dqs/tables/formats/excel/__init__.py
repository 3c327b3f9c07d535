"""Reading Excel workbooks (.xlsx and .xls), and writing .xlsx."""
