"""Jobs that create, edit and read knowledge bases.

- `bases` has the jobs on a whole knowledge base, and each part has a module of its own name, such
  as `domains`, `values` and `rules`. They share `importing` and `outlines`.
- `learning` and `impact` read a table: to learn from a result, and to try a draft on it.
- The service keeps versions loaded in a `library`. Its pages read them with `browsing` and
  `part_lists`, try changes with `trying`, and move them with `archives`.
"""
