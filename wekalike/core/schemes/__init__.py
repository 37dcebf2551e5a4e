"""What every scheme and every model must provide."""
