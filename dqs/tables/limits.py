"""The sizes past which input is refused, all well above real use, and the size of a batch."""

MEGABYTE = 1 << 20

CELL_BYTES = 16 * MEGABYTE
ROW_BYTES = 64 * MEGABYTE
COLUMNS = 16_384
WORKBOOK_BYTES = 2048 * MEGABYTE  # when unpacked
WORKBOOK_RATIO = 200  # of the unpacked size to the packed size

# The size that a batch aims for. Memory use follows this, not the size of the table.
BATCH_BYTES = 4 * MEGABYTE
