"""Scores and timings of the methods that need no training data."""
