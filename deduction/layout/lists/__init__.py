"""A lead-in and its list, as plain sentences."""
