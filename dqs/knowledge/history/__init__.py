"""What an edit changed, as plain data: to be collected, put into words, and turned around."""
