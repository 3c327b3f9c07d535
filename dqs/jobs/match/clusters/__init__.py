"""What each cluster is given: an id that lasts, a survivor, and the cells of a golden record."""
