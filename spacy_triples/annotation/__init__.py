"""Triples on a Doc: the one place that knows how they are stored."""
