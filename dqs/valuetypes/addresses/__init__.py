"""Reading addresses as they are written in the US: their parts, streets and states."""
