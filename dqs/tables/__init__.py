"""Reading tables from files and databases, and writing them, a batch of rows at a time.

A job names a `Source` and a `Destination` (places.py). It gets a `Table` (table.py) from
reading.py, and gives its result to the writers of writing.py. The folders hold the rest:

    formats/    the list of file formats, and a folder for each; a new format goes here
    sql/        database tables and queries
    files/      what all formats share: opening a file, its encoding, which rows are records
    batches/    making batches from rows, and keeping them until their types are known
    lists/      lists of values to import, whose rows may be of any length
    freetext/   sources of free text, and the folder that holds vectors
"""
