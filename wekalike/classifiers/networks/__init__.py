"""Feed-forward networks: one implementation, with several ways to train it."""
