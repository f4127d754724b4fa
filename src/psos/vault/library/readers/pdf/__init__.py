"""From the glyphs placed on PDF pages to paragraphs in reading order."""
