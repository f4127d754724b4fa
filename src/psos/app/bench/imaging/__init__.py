"""`psos bench imaging`."""
