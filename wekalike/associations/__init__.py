"""Schemes that find frequent itemsets and rules."""

ASSOCIATORS = {"weka.associations.Apriori": "apriori", "weka.associations.FPGrowth": "fpgrowth"}
