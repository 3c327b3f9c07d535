"""The job that profiles a table, and the profile that it returns."""
