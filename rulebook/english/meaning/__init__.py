"""From a sentence's trees to its logical forms."""
