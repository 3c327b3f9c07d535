"""Finding out what the columns of a table hold, in one pass and in bounded memory.

Start with `table_profiler.profile_columns`. What it returns is described in `records`.
"""
