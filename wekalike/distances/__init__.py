"""How far apart rows are. Every scheme that measures distance does it here."""
