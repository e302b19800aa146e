"""What is looked at before any model runs: which text counts, and whether a score would mislead."""
