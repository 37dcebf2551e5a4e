"""Files to Datasets and back, and saved models."""
