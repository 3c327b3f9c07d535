"""The routes under /reconcile, which speak the Reconciliation API 0.2 for OpenRefine.

They exist only with `dqs serve --reconcile`. The guard takes a token from their address, and no
cookie, and they alone answer pages of other origins.
"""
