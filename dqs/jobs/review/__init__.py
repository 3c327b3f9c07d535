"""Jobs that fill the review queue, and that decide on what it holds."""
