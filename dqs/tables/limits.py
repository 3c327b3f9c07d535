"""The sizes past which input is refused, all well above real use."""

CELL_BYTES = 16 << 20
ROW_BYTES = 64 << 20
COLUMNS = 16_384

# What a batch aims for. Memory use follows this, not the size of the table.
BATCH_BYTES = 4 << 20
