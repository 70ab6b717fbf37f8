"""How well mentions merge, and what a large graph costs.

python -m benchmarks.graph merging DOCRED_FILE
python -m benchmarks.graph sample OUT.jsonl [--triples N]
"""

import json
import random
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import typer

from spacy_triples.graph.mentions import Mention, identify

app = typer.Typer()


@app.command()
def merging(data: Path, first: int = 0, last: int = 500) -> None:
    """Precision and recall over the pairs of gold mentions in each document."""
    right = found = gold = 0
    for document in json.loads(data.read_bytes())[first:last]:
        entities = {}
        for number, entity in enumerate(document["vertexSet"]):
            for own in entity:
                words = document["sents"][own["sent_id"]][slice(*own["pos"])]
                start, end = (1000 * own["sent_id"] + at for at in own["pos"])
                entities[Mention(start, end, " ".join(words), own["type"])] = number
        ours = defaultdict(object, identify(sorted(entities)))  # type: ignore[arg-type]
        for a, b in combinations(entities, 2):
            is_found, is_gold = ours[a] == ours[b], entities[a] == entities[b]
            right, found, gold = right + (is_found and is_gold), found + is_found, gold + is_gold
    print(f"precision {right / found:.3f}, recall {right / gold:.3f}, of {gold:,} gold pairs")


@app.command()
def sample(output: Path, triples: int = 1_000_000) -> None:
    """Write made-up records of four triples, among a fifth as many entities as triples."""
    chance = random.Random(0)
    with output.open("w", encoding="utf-8") as file:
        for number in range(triples // 4):
            text, spans = "", []
            for at in range(8):
                code = "".join(chr(97 + int(d)) for d in str(chance.randrange(triples // 10)))
                name, label = (f"Firm{code} Inc", "ORG") if at % 2 else (f"Ada O{code}", "PERSON")
                spans.append(
                    {"start": len(text), "end": len(text + name), "label": label, "text": name}
                )
                text += name + (
                    " in the spring of that year, as reported. " if at % 2 else " joined "
                )
            found = [
                {"subject": a, "relation": f"r{chance.randrange(20)}", "object": b, "score": 0.9}
                for a, b in zip(spans[::2], spans[1::2], strict=True)
            ]
            record = {"id": number, "text": text, "entities": spans, "triples": found}
            file.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    app()
