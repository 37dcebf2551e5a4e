"""Wrappers that change how a classifier weighs its mistakes."""

CLASSIFIERS = {
    "wekalike.classifiers.ClassWeighted": "class_weighted",
    "wekalike.classifiers.Thresholded": "thresholded",
}
