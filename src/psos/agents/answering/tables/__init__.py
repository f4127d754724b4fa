"""Totals, averages and counts. The model names the calculation; code picks the rows and computes."""
