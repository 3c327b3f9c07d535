"""The type `us-address`, which writes an address in the form of USPS Publication 28.

A text is cut into `words`. Its `last_line` is read from the end, and the rest from the start, as
`streets`, `units` and `boxes`. `reading` puts these parts together, and `evidence` and `doubts`
decide whether the result may be applied. `cutting` serves composite domains.
"""
