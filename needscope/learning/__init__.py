"""Classifiers: their features, training, blending and storage."""
