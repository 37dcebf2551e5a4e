"""Decision and regression trees, which share one structure, one predictor and one printer."""
