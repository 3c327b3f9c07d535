"""From figures to HTML."""
