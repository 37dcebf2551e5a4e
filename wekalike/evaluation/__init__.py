"""Folds, held-out predictions and the figures that judge them. Learners may use these too."""
