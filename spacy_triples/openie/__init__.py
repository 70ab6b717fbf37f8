"""Extraction that needs no training data: patterns, open triples and keyphrases."""
