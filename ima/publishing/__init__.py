"""Exporting datasets, pushing to the Hub, and installing a ready checkpoint."""
