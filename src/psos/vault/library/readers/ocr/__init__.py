"""Reading the words in a picture of a page."""
