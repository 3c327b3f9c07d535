"""Answering OpenRefine and other clients of the Reconciliation API, from a published version.

A domain is a type, and a leading value is an entity. These jobs only read: they record no run and
queue no value for review.
"""
