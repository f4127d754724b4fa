"""Computational imaging. `darkroom`, `extra`, `protocol`, `report` and `page` import without the extra."""
