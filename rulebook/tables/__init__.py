"""Facts from a table. Identifiers are kept as they are; only the names of relations and columns are read as English."""

from rulebook.tables.table import Table

__all__ = ["Table"]
