"""Drawing triples."""
