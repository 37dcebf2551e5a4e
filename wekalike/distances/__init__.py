"""How far apart rows are. Every scheme that measures distance does it here."""

DISTANCES = {"weka.core.EuclideanDistance": "functions", "weka.core.ManhattanDistance": "functions"}
