"""From the bytes of a file to the text and tables that a person sees in it."""
