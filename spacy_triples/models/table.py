"""The thinc architecture of `epre`: token vectors in, tables out."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..annotation.gold import Cell
from ..errors import TriplesError
from ..layers.table import TableFiller, Tables
from .head import HeadInput, Rows, build_head


class TableBatch(NamedTuple):
    """The tables of some passages, and which of the input's passages they are."""

    passages: list[int]
    tables: Tables


class Candidates(NamedTuple):
    """Which spans the relation table is to score.

    min_logit, max_entities: Which of each passage's predicted spans.
    given: For each passage, spans that are candidates whatever their score.
    """

    min_logit: float
    max_entities: int
    given: Sequence[Collection[Cell]] | None = None

    def fill(self, module: TableFiller, rows: Rows) -> TableBatch:
        """The `run` of a HeadInput."""
        options: dict[str, Any] = {"min_logit": self.min_logit, "max_entities": self.max_entities}
        if self.given is not None:
            given = [(row, *cell) for row, at in enumerate(rows.members) for cell in self.given[at]]
            options["given"] = rows.ints(given).view(-1, 3)
        return TableBatch(rows.members, module(rows.vectors, rows.mask, **options))


@registry.architectures("spacy_triples.TableFiller.v1")
def build_table_filler(
    tok2vec: Model[list[Doc], list[Floats2d]],
    key_width: int = 64,
    pair_width: int = 384,
    parts: Sequence[int] = (1, 1, 1),
    gate: Literal["concat", "add", "none"] = "concat",
    links: Literal["spans", "starts"] = "spans",
    dense_loss: bool = False,
    normalize: bool = False,
) -> Model[HeadInput, Iterable]:
    """EPRE's partition, gates and tables on top of token vectors.

    tok2vec: Gives a vector per token; usually a TransformerListener.
    key_width: The width of the entity table's queries and keys, per type. Must be even.
    pair_width: The width of an entity's vector in the relation table.
    parts: The proportions of the entity, shared and relation part; of two parts; or of one.
    gate: How a task's part and the shared part are joined.
    links: What the relation table reads of two entities.
    dense_loss: Train the relation table on all pairs of tokens, not of candidate entities.
    normalize: Bring each token's vector to a mean of 0 and a variance of 1.
    """
    if not (1 <= len(parts) <= 3 and min(parts) > 0):
        raise TriplesError(f"parts must be one to three numbers above 0, not {list(parts)}")
    if dense_loss and links != "starts":
        raise TriplesError('dense_loss is over pairs of tokens, so it needs links = "starts"')
    options = {
        "key_width": key_width, "pair_width": pair_width, "parts": list(parts), "gate": gate,
        "links": links, "dense_loss": dense_loss, "normalize": normalize,
    }  # fmt: skip
    return build_head("table_filler", TableFiller, tok2vec, **options)


def add_labels(model: Model, *, types: int, relations: int) -> None:
    """Grow a trained model to these numbers of labels."""
    shim: Any = model.shims[0]
    earlier = shim.module
    shim.build(**shim.cfg | {"types": types, "relations": relations})
    shim.inherited = shim.module.inherit(earlier)
