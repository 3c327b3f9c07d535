"""The sizes past which input is refused, all well above real use."""

CELL_BYTES = 16 << 20
ROW_BYTES = 64 << 20
COLUMNS = 16_384
WORKBOOK_BYTES = 2 << 30
WORKBOOK_RATIO = 200  # unpacked to packed

# What a batch aims for. Memory use follows this, not the size of the table.
BATCH_BYTES = 4 << 20
