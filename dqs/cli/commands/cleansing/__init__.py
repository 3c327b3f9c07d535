"""The commands that profile and cleanse a table, and review what they find."""
