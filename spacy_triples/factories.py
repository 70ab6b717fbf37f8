"""The component factories. spaCy imports this for every pipeline, so it must stay light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

lazy from .encoder.output import clear_encoder_output
lazy from .pipeline.epre import Epre


@Language.factory(
    "epre",
    assigns=["doc._.triples", "doc.spans", "doc.ents"],
    default_config={
        "threshold": None,
        "entity_threshold": 0.5,
        "late_entities": False,
        "type_constraints": True,
        "boundary_smoothing": 0.1,
        "label_contrast": 0.0,
        "soft_targets": False,
        "symmetric": [],
        "entities_from": None,
        "label_map": {},
        "scorer": {"@scorers": "spacy_triples.triples_scorer.v1"},
        "model": {
            "@architectures": "spacy_triples.TableFiller.v1",
            "tok2vec": {
                "@architectures": "spacy-transformers.TransformerListener.v1",
                "pooling": {"@layers": "reduce_mean.v1"},
            },
        },
    },
    default_score_weights={
        "triples_strict_f": 1.0,
        "triples_strict_p": 0.0,
        "triples_strict_r": 0.0,
        "triples_boundaries_f": 0.0,
        "triples_string_f": 0.0,
        "triples_entities_f": 0.0,
        "triples_per_relation": None,
    },
)
def make_epre(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float | None,
    entity_threshold: float,
    late_entities: bool,
    type_constraints: bool,
    boundary_smoothing: float,
    label_contrast: float,
    soft_targets: bool,
    symmetric: list[str],
    entities_from: str | None,
    label_map: dict[str, str | None],
    scorer: Callable[..., Any] | None,
) -> Callable[[Doc], Doc]:
    """Joint entities and relations by table filling."""
    return Epre(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        entity_threshold=entity_threshold,
        late_entities=late_entities,
        type_constraints=type_constraints,
        boundary_smoothing=boundary_smoothing,
        label_contrast=label_contrast,
        soft_targets=soft_targets,
        symmetric=symmetric,
        entities_from=entities_from,
        label_map=label_map,
        scorer=scorer,
    )


@Language.factory("encoder_cleaner")
def make_encoder_cleaner(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    """Drops the transformer's output from each Doc. It goes after the last listener."""
    return clear_encoder_output
