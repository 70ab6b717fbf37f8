"""Training configs, installed as `spacy_triples.configs`."""
