"""Where an assignment's results are kept."""
