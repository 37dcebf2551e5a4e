"""Wrappers that change how a classifier weighs its mistakes."""

CLASSIFIERS = {
    "wekalike.classifiers.ClassWeighted": "class_weighted",
    "wekalike.classifiers.LogTarget": "log_target",
    "wekalike.classifiers.Thresholded": "thresholded",
}
