"""Finding terms in free text, and turning texts into vectors.

Each job has two steps: counting one batch of texts, and scoring the totals of all batches. The
first step needs nothing but its batch, so it can run in any thread or on any Spark worker.
"""
