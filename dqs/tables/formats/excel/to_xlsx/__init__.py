"""Writing the XML of an .xlsx workbook.

XlsxWriter and openpyxl take several steps of Python for each cell. The writers in Rust, such as
xlsxturbo, are fast only where a format holds for a whole column or row, and here each cell keeps
its own. So Arrow joins the XML of whole columns, and Python's own zlib is fast enough to pack it:

1. cells.py says how one cell of any type is written, and styles.py numbers the styles.
2. rows.py does the same for the common cells of a whole batch at once.
3. sheets.py puts the rows into the sheets, and package.py the sheets into a zip archive.

Strings stand in their cells and are not shared, so that memory does not grow with the table.
"""
