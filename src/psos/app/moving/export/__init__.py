"""Everything in the vault, as plain files in open formats."""
