"""SimpleKMeans, on one table or on its parts."""
