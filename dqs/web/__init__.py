"""The service: an HTTP API and the pages for stewards, which call the same jobs as every face.

A new route goes into the file for its subject in `api/`, and a new page into `pages/`, with its
HTML in `templates/`. If a route or a page offers an option that messages name, add it to `wording`.
`access/` decides who may call, and `reconcile/` answers OpenRefine.
"""
