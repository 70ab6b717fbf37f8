from spacy_triples import record_to_doc
from spacy_triples.annotation.passages import Reading
from spacy_triples.training.variants import make_variants


def test_variants_mix_names_of_one_role_and_the_text_after_them(blank):
    records = [
        {"text": "Ada joined Acme. It rained.", "triples": [["Ada", "works_for", "Acme"]]},
        {"text": "Bob leads Bolt!", "triples": [["Bob", "works_for", "Bolt"]]},
    ]
    docs = [record_to_doc(blank, record) for record in records]
    made = make_variants(docs, Reading(), rounds=2000, seed=0)
    possible = {
        f"{person} {verb} {firm}{stop}"
        for person in ("Ada", "Bob")
        for verb in ("joined", "leads")
        for firm in ("Acme", "Bolt")
        for stop in ".!"
    }
    assert sorted(made) == sorted(possible - {"Ada joined Acme.", "Bob leads Bolt!"})
    assert made == make_variants(docs, Reading(), rounds=2000, seed=0)
