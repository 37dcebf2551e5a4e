"""Ways to judge input columns, and to search for the best of them."""
