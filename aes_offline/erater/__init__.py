"""e-rater's syntax and discourse features (Burstein et al. 1998)."""
