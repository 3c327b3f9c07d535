"""What is known: plain records and pure edits."""
