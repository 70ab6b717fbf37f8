"""DuIE's format: a text, and typed triples of strings."""

from ..annotation.records import Record
from ..annotation.schema import expect
from ..errors import Report

_MAIN_SLOT = "@value"


def is_duie(item: Record) -> bool:
    """Whether a JSON object is one of DuIE's sentences."""
    return "spo_list" in item


def duie_to_record(item: Record, report: Report) -> Record:
    """Our record for one sentence. An object's slot "inWork" gives the relation "NAME_inWork"."""
    triples = []
    for spo in expect(item.get("spo_list"), list, '"spo_list"'):
        if isinstance(spo, list):
            triples.append(spo)
            continue
        relation = expect(expect(spo, dict, "a triple").get("predicate"), str, '"predicate"')
        subject = {"text": spo.get("subject"), "label": spo.get("subject_type")}
        # DuIE 1 has plain strings where DuIE 2 has slots.
        slots, types = (
            value if isinstance(value, dict) else {_MAIN_SLOT: value}
            for value in (spo.get("object"), spo.get("object_type"))
        )
        for slot, name in slots.items():
            report.note("further slots of an object, each a link of its own", slot != _MAIN_SLOT)
            label = relation if slot == _MAIN_SLOT else f"{relation}_{slot}"
            triples.append([subject, label, {"text": name, "label": types.get(slot)}])
    return {key: value for key, value in item.items() if key != "spo_list"} | {"triples": triples}
