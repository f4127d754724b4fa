"""The fault campaign: kills, bad disks, crowds, wrong clocks and leaks, on scratch vaults."""
