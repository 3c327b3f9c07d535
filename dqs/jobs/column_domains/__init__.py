"""Working out which domain each column of a table belongs to, for a profile or a new project.

fit.py tests one column against one domain, with a hint from headings.py. finder.py weighs all the
columns together, with the table's country from country.py. suggest_map.py samples a table for it.
"""
