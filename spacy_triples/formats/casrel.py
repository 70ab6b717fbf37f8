"""CasRel's format (WebNLG, NYT): a text, and triples of three strings."""

from ..annotation.records import Record


def casrel_to_record(item: Record) -> Record:
    """Our record for one sentence."""
    return {"triples" if key == "triple_list" else key: value for key, value in item.items()}
