"""Writers of documents and tables. They return bytes, and write nothing to the disk."""
