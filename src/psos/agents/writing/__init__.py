"""Writing help: drafts from sources, and revisions of the owner's text."""
