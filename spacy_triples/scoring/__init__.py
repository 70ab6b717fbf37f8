"""Precision, recall and F1 of triples."""
