"""Folds, metrics and thresholds."""
