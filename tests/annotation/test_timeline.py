from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from spacy_triples import events_in_order, record_to_doc
from spacy_triples.annotation.timeline import Timeline

HOLDS = {
    "before": lambda a, b: a[1] < b[0],
    "includes": lambda a, b: a[0] < b[0] and b[1] < a[1],
    "begins": lambda a, b: a[0] == b[0] and a[1] < b[1],
    "ends": lambda a, b: b[0] < a[0] and a[1] == b[1],
    "simultaneous": lambda a, b: a == b,
}
WORLDS = list(product(combinations(range(6), 2), repeat=3))


@given(st.lists(st.tuples(st.permutations(range(3)), st.sampled_from(list(HOLDS))), max_size=6))
def test_a_relation_is_refused_just_when_no_intervals_fit(claims):
    timeline, worlds = Timeline(), WORLDS
    for (a, b, _), relation in claims:
        left = [world for world in worlds if HOLDS[relation](world[a], world[b])]
        assert timeline.add(a, relation, b) == bool(left)
        worlds = left or worlds


def test_events_come_in_order_despite_a_cycle(blank):
    text = "a b c d"
    entities = [{"start": at, "end": at + 1, "label": "EVENT"} for at in range(0, 7, 2)]
    triples = [["a", "AFTER", "b"], ["a", "before", "c"], ["c", "before", "b"]]
    doc = record_to_doc(blank, {"text": text, "entities": entities, "triples": triples})
    assert [event.text for event in events_in_order(doc) if event.text != "d"] == ["b", "a", "c"]
    assert len(events_in_order(doc)) == 4
