"""Reading the sheets of an .xlsx workbook, Transitional or Strict, straight from its XML.

No library gives the cells as they are stored. calamine, which python-calamine and fastexcel wrap,
has no number formats and holds a whole sheet in memory. openpyxl reads no Strict file, turns a
number too large for its date format into an error and mangles escaped text. Any XML parser, lxml
too, takes a step of Python for each cell. So NumPy and Arrow do the work, a block at a time:

1. workbook.py finds the sheets, the styles and the shared strings.
2. blocks.py cuts a large part into blocks, and sees which of them are plain XML.
3. stored_cells.py takes the addresses, types, styles and texts out of a block.
4. values.py works out what those mean, with the help of numbers.py and sums.py.
"""
