"""Parses given by hand, and tiny models for the tasks."""

import torch
from spacy.tokens import Doc
from transformers import AutoConfig, AutoTokenizer

_POS = {"NNP": "PROPN", "NN": "NOUN", "JJ": "ADJ", "DT": "DET", "IN": "ADP", "RB": "ADV"}
_POS |= {"TO": "PART", "WP": "PRON", "CC": "CCONJ", ".": "PUNCT", ",": "PUNCT"}
SENTENCES = [
    "Ada/NNP/2/nsubjpass was/VBD/2/auxpass born/VBN/2/ROOT in/IN/2/prep London/NNP/3/pobj",
    "The/DT/1/det sky/NN/2/nsubj is/VBZ/2/ROOT blue/JJ/2/acomp",
    "Bob/NNP/1/nsubj walked/VBD/1/ROOT to/IN/1/prep town/NN/2/pobj",
    "Eve/NNP/3/nsubj did/VBD/3/aux not/RB/3/neg join/VB/3/ROOT Acme/NNP/3/dobj",
]


def parsed(vocab, *sentences):
    """Each word is given as text/tag/head/label, with heads counted in its sentence."""
    rows = []
    for sentence in sentences:
        own, start = [word.split("/") for word in sentence.split()], len(rows)
        rows += [(word, tag, start + int(head), label) for word, tag, head, label in own]
        root = next(head for _, _, head, label in rows[start:] if label == "ROOT")
        rows.append((".", ".", root, "punct"))
    words, tags, heads, deps = map(list, zip(*rows, strict=True))
    pos = [_POS.get(tag, "VERB") for tag in tags]
    return Doc(vocab, words, tags=tags, pos=pos, heads=heads, deps=deps, lemmas=words)


def save_task_model(encoder, model_class, labels, folder):
    config = AutoConfig.from_pretrained(encoder)
    config.id2label, config.label2id = dict(enumerate(labels)), None
    config.initializer_range = 0.2
    torch.manual_seed(0)
    model_class.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
    return str(folder)
