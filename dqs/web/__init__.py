"""The HTTP API and the pages: a thin face on the same jobs."""
