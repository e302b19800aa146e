"""The networks in PyTorch, as they are trained and as they are exported."""
