"""Jobs that cleanse, and that explain a verdict."""
