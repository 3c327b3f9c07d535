"""Jobs that fill the review queue, and that decide on what it holds.

`proposing` and `discovering` add candidates. `queue` has the jobs that a steward runs on them,
and `sheets` does the same through a spreadsheet. `deciding` and `undoing` do the work in the draft.
"""
