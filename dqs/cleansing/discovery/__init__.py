"""Learning a column's values from the column alone.

`misspellings` weighs each rare value as a slip for a common one. `typo_rate` turns that evidence
into chances. `proposals` uses the chances to propose new values and errors for review.
"""
