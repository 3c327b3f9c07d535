"""The review queue of a draft: its candidates, and the decisions on them.

`offers` adds candidates, `listing` reads them, and `decisions` keeps the log. `places` records in
each candidate's row whether it is open and where it stands, so that listing a page reads only
that page.
"""
