"""Finding the duplicates of one table: scored pairs of records are joined into clusters."""
