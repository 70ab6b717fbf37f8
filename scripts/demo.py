"""Print the triples of a sample text."""

import spacy

SAMPLE = (
    "Ada Okafor founded Brightline, a start-up based in Lagos. Her colleague Tom Reyes was born in "
    "Dayton, Ohio, and studied at Purdue University. Reyes never worked for Halden Foods."
)

if __name__ == "__main__":
    print(f"\n{SAMPLE}\n")
    for triple in spacy.load("en_epre")(SAMPLE)._.triples:
        print(triple)
