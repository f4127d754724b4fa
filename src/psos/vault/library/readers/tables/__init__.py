"""From a grid of cells to typed columns that can be summed exactly."""
