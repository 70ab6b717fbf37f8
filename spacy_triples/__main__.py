"""`python -m spacy_triples`."""

from .cli import main

if __name__ == "__main__":
    main()
