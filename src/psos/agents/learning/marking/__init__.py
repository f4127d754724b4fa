"""Marks an answer against its key: by code where that can tell, and by a calibrated model otherwise."""
