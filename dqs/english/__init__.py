"""English words: tokens, plurals and hyphens, and the terms that an exclusion covers."""
