"""How much each column moved each prediction, in amounts that add up to it."""
