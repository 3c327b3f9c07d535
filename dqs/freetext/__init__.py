"""Terms in free text. Counting a batch is apart from scoring totals, so batches run anywhere."""
