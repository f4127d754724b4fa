"""Living on a desktop, as far as that needs neither Qt nor the vault."""
