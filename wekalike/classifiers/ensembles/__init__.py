"""Classifiers that combine many models of a base scheme."""
