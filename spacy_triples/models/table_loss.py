"""The loss of both tables."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..annotation.gold import Cell, PassageGold
from ..annotation.schema import UNTYPED
from ..layers.table import Tables
from .head import Gradients
from .labels import Labels
from .table import TableBatch


class Objective(NamedTuple):
    """The component's settings of these names."""

    symmetric: Collection[str]
    boundary_smoothing: float
    label_contrast: float
    soft_targets: bool


def table_loss(
    batches: Sequence[TableBatch],
    golds: Sequence[PassageGold],
    labels: Labels,
    objective: Objective,
) -> tuple[float, Gradients]:
    """The loss, summed over cells and averaged over passages, and its gradients."""
    total = 0.0
    gradients: Gradients = []
    for passages, tables in batches:
        batch_golds = [golds[index] for index in passages]
        targets, counted = _entity_targets(tables, batch_golds, labels)
        targets = _smooth(targets, objective.boundary_smoothing)
        entity_loss, d_entities = _cross_entropy(tables.entity_logits, targets, counted)
        targets, counted = _relation_targets(tables, batch_golds, labels, objective)
        relation_loss, d_relations = _cross_entropy(tables.relation_logits, targets, counted)
        if weight := objective.label_contrast:
            loss, gradient = _contrast(tables.relation_logits, targets, counted)
            relation_loss += weight * loss
            d_relations += weight * gradient
        total += float(entity_loss + relation_loss) / len(golds)
        gradients.append((tables.entity_logits, d_entities / len(golds)))
        gradients.append((tables.relation_logits, d_relations / len(golds)))
    return total, gradients


def _cross_entropy(logits: Tensor, targets: Tensor, counted: Tensor) -> tuple[Tensor, Tensor]:
    logits = logits.detach()
    losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return losses.where(counted, 0).sum(), (logits.sigmoid() - targets).where(counted, 0)


def _contrast(logits: Tensor, targets: Tensor, counted: Tensor) -> tuple[Tensor, Tensor]:
    """The softmax loss over the labels of each related pair.

    Among hundreds of labels each starts too unlikely for its own loss to tell it from the others.
    """
    log_probs = logits.detach().where(counted, torch.finfo().min).log_softmax(dim=1)
    shares = functional.normalize(targets * counted, p=1, dim=1)
    return -(shares * log_probs).sum(), log_probs.exp() * shares.sum(dim=1, keepdim=True) - shares


def _entity_targets(
    tables: Tables, golds: list[PassageGold], labels: Labels
) -> tuple[Tensor, Tensor]:
    logits, types = tables.entity_logits, labels["types"]
    cells: dict[tuple[int, ...], float] = {
        (row, *cell, types.index(label)): 1.0
        for row, gold in enumerate(golds)
        for cell, label in gold.entities
    }
    targets = _scatter(logits, cells)
    annotated = tables.spans.new_tensor([gold.has_entities for gold in golds]).bool()
    counted = annotated[:, None, None, None] & logits.isfinite()
    if labels["inherited_types"]:
        # The data does not mark these types, so it speaks of them only where it marks another.
        taught = tables.spans.new_tensor([t not in labels["inherited_types"] for t in types]).bool()
        counted &= taught | _overlaps(targets.any(dim=-1))[..., None]
    if UNTYPED in types and len(types) > 1:
        # An entity without a type may be of any.
        is_other = tables.spans.new_tensor([label != UNTYPED for label in types]).bool()
        counted &= ~(targets[..., types.index(UNTYPED), None].bool() & is_other & (targets == 0))
    return targets, counted


def _overlaps(is_entity: Tensor) -> Tensor:
    """(passages, tokens, tokens): the spans that share a token with an entity."""
    starts_by_the_end = is_entity.cumsum(dim=1).transpose(1, 2)
    return starts_by_the_end.flip(1).cumsum(dim=1).flip(1) > 0


def _smooth(targets: Tensor, share: float) -> Tensor:
    """Move a share of each entity's target to the four spans that differ by one token.

    Annotators disagree most about edges, and a model that is sure of them overfits.
    """
    padded = functional.pad(targets, (0, 0, 1, 1, 1, 1))
    rows = padded[:, :-2, 1:-1] + padded[:, 2:, 1:-1]
    columns = padded[:, 1:-1, :-2] + padded[:, 1:-1, 2:]
    spread = (rows + columns) * (share / 4)
    return torch.maximum(targets * (1 - share), spread)


def _relation_targets(
    tables: Tables, golds: list[PassageGold], labels: Labels, objective: Objective
) -> tuple[Tensor, Tensor]:
    relations = labels["relations"]
    spans = [(row, (first, last)) for row, first, last in tables.spans.tolist()]
    pairs = {(spans[a], spans[b]): at for at, (a, b) in enumerate(tables.pairs.tolist())}

    def span(row: int, cell: Cell) -> tuple[int, Cell]:
        return row, (cell[0], cell[0]) if tables.is_dense else cell

    cells: dict[tuple[int, ...], float] = {}
    for row, gold in enumerate(golds):
        for subject, relation, object_, score in gold.triples:
            ends = span(row, subject), span(row, object_)
            for pair in (ends, ends[::-1]) if relation in objective.symmetric else (ends,):
                cell = pairs[pair], relations.index(relation)
                cells[cell] = max(cells.get(cell, 0), score if objective.soft_targets else 1)
    annotated = tables.spans.new_tensor([gold.has_triples for gold in golds]).bool()
    taught = annotated.new_tensor([r not in labels["inherited_relations"] for r in relations])
    counted = annotated[tables.spans[tables.pairs[:, 0], :1]] & taught
    return _scatter(tables.relation_logits, cells), counted


def _scatter(like: Tensor, cells: Mapping[tuple[int, ...], float]) -> Tensor:
    targets = torch.zeros_like(like)
    index = torch.tensor([*cells], dtype=torch.int64, device=like.device).view(-1, like.ndim)
    targets[index.unbind(dim=1)] = like.new_tensor([*cells.values()])
    return targets
