"""The binary cross-entropy of both tables."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..annotation.gold import PassageGold
from ..layers.table import Tables
from .table import TableBatch, TableGradients
from .table_labels import TableLabels

_BOUNDARY_SMOOTHING = 0.1


def table_loss(
    batches: Sequence[TableBatch],
    golds: Sequence[PassageGold],
    labels: TableLabels,
    symmetric: Collection[str],
) -> tuple[float, TableGradients]:
    """The loss, summed over cells and averaged over passages, and its gradients."""
    total = 0.0
    gradients: TableGradients = []
    for passages, tables in batches:
        batch_golds = [golds[index] for index in passages]
        entity_loss, d_entities = _cross_entropy(
            tables.entity_logits, *_entity_targets(tables, batch_golds, labels["types"])
        )
        relation_loss, d_relations = _cross_entropy(
            tables.relation_logits,
            *_relation_targets(tables, batch_golds, labels["relations"], symmetric),
        )
        total += float(entity_loss + relation_loss) / len(golds)
        gradients.append((d_entities / len(golds), d_relations / len(golds)))
    return total, gradients


def _cross_entropy(logits: Tensor, targets: Tensor, counted: Tensor) -> tuple[Tensor, Tensor]:
    logits = logits.detach()
    losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return losses.where(counted, 0).sum(), (logits.sigmoid() - targets).where(counted, 0)


def _entity_targets(
    tables: Tables, golds: list[PassageGold], types: list[str]
) -> tuple[Tensor, Tensor]:
    logits = tables.entity_logits
    cells = [
        (row, *cell, types.index(label))
        for row, gold in enumerate(golds)
        for cell, label in gold.entities
    ]
    annotated = tables.spans.new_tensor([gold.has_entities for gold in golds]).bool()
    return _smooth(_one_hot(logits, cells)), annotated[:, None, None, None] & logits.isfinite()


def _smooth(targets: Tensor) -> Tensor:
    """Move a little of each entity's target to the four spans that differ by one token.

    Annotators disagree most about edges, and a model that is sure of them overfits.
    """
    padded = functional.pad(targets, (0, 0, 1, 1, 1, 1))
    rows = padded[:, :-2, 1:-1] + padded[:, 2:, 1:-1]
    columns = padded[:, 1:-1, :-2] + padded[:, 1:-1, 2:]
    spread = (rows + columns) * (_BOUNDARY_SMOOTHING / 4)
    return torch.maximum(targets * (1 - _BOUNDARY_SMOOTHING), spread)


def _relation_targets(
    tables: Tables, golds: list[PassageGold], relations: list[str], symmetric: Collection[str]
) -> tuple[Tensor, Tensor]:
    spans = [(row, (first, last)) for row, first, last in tables.spans.tolist()]
    pairs = {(spans[a], spans[b]): at for at, (a, b) in enumerate(tables.pairs.tolist())}
    cells = []
    for row, gold in enumerate(golds):
        for subject, relation, object_ in gold.triples:
            column = relations.index(relation)
            cells.append((pairs[(row, subject), (row, object_)], column))
            if relation in symmetric:
                cells.append((pairs[(row, object_), (row, subject)], column))
    annotated = tables.spans.new_tensor([gold.has_triples for gold in golds]).bool()
    return _one_hot(tables.relation_logits, cells), annotated[tables.spans[tables.pairs[:, 0], :1]]


def _one_hot(like: Tensor, cells: Sequence[tuple[int, ...]]) -> Tensor:
    targets = torch.zeros_like(like)
    index = torch.tensor(cells, dtype=torch.int64, device=like.device).view(-1, like.ndim)
    targets[index.unbind(dim=1)] = 1
    return targets
