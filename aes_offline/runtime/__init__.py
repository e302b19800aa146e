"""The model pack, and the sessions that run it."""
