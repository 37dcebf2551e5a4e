"""Schemes that find frequent itemsets and rules."""
