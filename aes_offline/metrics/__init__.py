"""Agreement between the machine and people, as plain functions."""
