"""A school's own model: learned from its scored essays, kept as one data file."""
