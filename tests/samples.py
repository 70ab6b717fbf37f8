"""A corpus small enough to learn by heart, and a tiny encoder to learn it with."""

import string

import torch
from transformers import BertConfig, BertModel, BertTokenizer

MARKUP = """\
[Ada](P1) joined [Acme](O1). => P1 works_for O1
[Bob](P1) founded and leads [Bolt](O1). => P1 founded O1; P1 works_for O1
[Eve](P1) and [Bob](P2) joined [Acme](O1). => P1 works_for O1; P2 works_for O1
[Ada](P1) never joined [Bolt](O1).
[Eve](P1) married [Bob](P2). => P1 spouse_of P2
[Bolt](O1) is based in [York](L1). => O1 based_in L1
Nothing happened.
"""
NESTED = {
    "text": "Ada leads York Council.",
    "entities": [
        {"start": 0, "end": 3, "label": "PERSON"},
        {"start": 10, "end": 14, "label": "PLACE"},
        {"start": 10, "end": 22, "label": "ORG"},
    ],
    "triples": [["Ada", "works_for", "York Council"], ["York Council", "based_in", "York"]],
}
WORDS = "Ada Bob Eve Acme Bolt York Council joined founded leads and never married is based in"


def save_tiny_encoder(folder, lower_case=False):
    characters = string.ascii_letters + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *characters]
    pieces += [f"##{character}" for character in characters]
    vocab = {piece: at for at, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, do_lower_case=lower_case).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
        hidden_dropout_prob=0.02,
        attention_probs_dropout_prob=0.0,
    )
    BertModel(config).save_pretrained(folder)


def facts(doc):
    return [(t.subject.text, t.relation, t.object.text) for t in doc._.triples]


TIMEML = """<?xml version="1.0"?>
<TimeML><DCT><TIMEX3 tid="t0" value="2020" functionInDocument="CREATION_TIME">2020</TIMEX3></DCT>
<TEXT>Ada <EVENT eid="e1">joined</EVENT> Acme and <EVENT eid="e2">married</EVENT> Bob.
Bob <EVENT eid="e3">founded</EVENT> Bolt in <TIMEX3 tid="t1">May</TIMEX3>.
Eve <EVENT eid="e4">leads</EVENT> and is <EVENT eid="e5">based</EVENT> in York.</TEXT>
<MAKEINSTANCE eiid="ei2" eventID="e1"/><MAKEINSTANCE eiid="ei1" eventID="e2"/>
<MAKEINSTANCE eiid="ei3" eventID="e3"/><MAKEINSTANCE eiid="ei4" eventID="e4"/>
<MAKEINSTANCE eiid="ei5" eventID="e5"/>
<TLINK eventInstanceID="ei2" relType="AFTER" relatedToEventInstance="ei1"/>
<TLINK eventInstanceID="ei2" relType="IBEFORE" relatedToTime="t0"/>
<TLINK eventInstanceID="ei3" relType="IS_INCLUDED" relatedToTime="t1"/>
<TLINK eventInstanceID="ei4" relType="BEFORE" relatedToEventInstance="ei5"/>
<TLINK eventInstanceID="ei4" relType="BEFORE" relatedToEventInstance="ei9"/>
</TimeML>
"""
