"""Finding the pairs of records that are worth comparing, without comparing all of them."""
