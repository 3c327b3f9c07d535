"""Keys, word boundaries and longest-phrase matching."""
