"""From characters to paragraphs and items."""
