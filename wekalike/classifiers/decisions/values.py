"""The values that the options of these wrappers take. Commands check them without loading a wrapper."""

import math

THRESHOLDS = "a probability between 0 and 1, or best"
CLASS_WEIGHTS = 'balanced, or a number above 0 for each class, such as "1 3"'


def numbers_in(text: str) -> list[float]:
    return [float(word) for word in text.replace(",", " ").replace(";", " ").split()]


def is_threshold(text: str) -> bool:
    return text == "best" or 0 < float(text) < 1


def are_class_weights(text: str) -> bool:
    return text == "balanced" or (bool(factors := numbers_in(text)) and all(0 < each < math.inf for each in factors))
