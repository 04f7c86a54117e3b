"""Covariance, intervals, tests, separation, margins and diagnostics."""
