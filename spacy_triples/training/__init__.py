"""Corpora, optimizer and the steps from annotations to a fast pipeline."""
