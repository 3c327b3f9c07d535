"""The types `integer` and `decimal`: reading numbers, and the layouts that write them."""
