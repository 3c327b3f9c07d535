"""The draft of a knowledge base, as rows that can be read and edited a few at a time.

Start at `Draft`, from which every other part is reached.
"""

from dqs.store.drafts.draft import Draft

__all__ = ["Draft"]
