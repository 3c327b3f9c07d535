"""Correcting the cells of a database table where they are, and putting them back.

writer.py and reverting.py are the ways in. Each stages the cells that it wants to change, and
cell_update.py changes those that still hold what is expected. change_log.py keeps the table of
changes, and dialects.py has the SQL that differs between databases.
"""
