"""From an annotated essay to a score, its confidence and its flags."""
