"""Jobs on the history of a draft: listing its edits, taking one back, and what is unpublished."""
