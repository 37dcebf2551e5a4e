"""Arrays, sparse products, random draws, sorting and optimisation."""
