import re

import pytest


@pytest.fixture(scope="session")
def record():
    """Gives the record of a text marked as [name|TYPE], with triples between their numbers."""

    def make(marked, *triples, **others):
        text, spans = "", []
        *parts, rest = re.split(r"\[(.+?)\|(\w*)\]", marked)
        for before, name, label in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            start = len(text + before)
            text += before + name
            spans.append({"start": start, "end": len(text), "label": label, "text": name})
        found = [
            {"subject": spans[a], "relation": relation, "object": spans[b], "score": 0.9}
            | dict(*more)
            for a, relation, b, *more in triples
        ]
        return {"text": text + rest, "entities": spans, "triples": found} | others

    return make


@pytest.fixture(scope="session")
def awkward(record):
    names = '[=1+1|ORG] ["Q" \\ <b>&|A] '
    names += "[</script><script>document.title='x'</script>|ORG] [北京\x01|ORG]"
    triples = (0, "-r s", 1), (0, "r_s", 1), (1, "<!--", 2), (2, "r s", 3, {"score": 0.3})
    return [record(names, *triples, id="@doc"), record(names, triples[0])]
