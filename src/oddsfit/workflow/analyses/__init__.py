"""Tests, effects and diagnostics of a fitted model."""
