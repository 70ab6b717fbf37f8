"""The component factories. spaCy imports this for every pipeline, so it must stay light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from .decoding.pairing import Pairing
lazy from .encoder.output import clear_encoder_output
lazy from .pipeline.answer_reader import AnswerReader
lazy from .pipeline.auxiliary_tasks import AuxiliaryTasks
lazy from .pipeline.bilstm_crf_spans import BilstmCrfSpans
lazy from .pipeline.bio_pair_tagger import BioPairTagger
lazy from .pipeline.epre import Epre
lazy from .pipeline.keyphrase_extractor import KeyphraseExtractor
lazy from .pipeline.masked_pair_classifier import MaskedPairClassifier
lazy from .pipeline.open_ie_tagger import OpenIeTagger
lazy from .pipeline.open_rules import OpenRules
lazy from .pipeline.relation_textcat import RelationTextcat
lazy from .pipeline.tlink_c import TlinkC
lazy from .pipeline.tlink_pairs import TlinkPairs
lazy from .pipeline.triple_ruler import TripleRuler
lazy from .pipeline.zero_shot_relations import ZeroShotRelations

_POOLING = {"@layers": "reduce_mean.v1"}
_LISTENER = {"@architectures": "spacy-transformers.TransformerListener.v1", "pooling": _POOLING}
_TRIPLES_SCORER = {"@scorers": "spacy_triples.triples_scorer.v1"}
_TRIPLE_SCORES = {
    "triples_strict_f": 1.0,
    "triples_strict_p": 0.0,
    "triples_strict_r": 0.0,
    "triples_boundaries_f": 0.0,
    "triples_string_f": 0.0,
    "triples_entities_f": 0.0,
    "triples_per_relation": None,
}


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
        "scorer": _TRIPLES_SCORER,
        "model": {
            "@architectures": "spacy_triples.TableFiller.v1",
            "tok2vec": _LISTENER,
        },
    },
    default_score_weights=_TRIPLE_SCORES,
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


@Language.factory(
    "relation_textcat",
    assigns=["doc.cats", "doc.spans"],
    default_config={
        "threshold": 0.1,
        "scorer": {"@scorers": "spacy_triples.relations_scorer.v1"},
        "model": {"@architectures": "spacy_triples.TextCNN.v1", "tok2vec": _LISTENER},
    },
    default_score_weights={"relations_f": 0.0},
)
def make_relation_textcat(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable[..., Any] | None
) -> Callable[[Doc], Doc]:
    """The relations that each passage states."""
    return RelationTextcat(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "bio_pair_tagger",
    requires=["doc.spans"],
    assigns=["doc._.triples", "doc.spans", "doc.ents"],
    default_config={
        "threshold": None,
        "pairing": "order",
        "negatives": 1,
        "symmetric": [],
        "scorer": _TRIPLES_SCORER,
        "model": {"@architectures": "spacy_triples.PairTagger.v1", "tok2vec": _LISTENER},
    },
    default_score_weights=_TRIPLE_SCORES,
)
def make_bio_pair_tagger(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float | None,
    pairing: Pairing,
    negatives: int,
    symmetric: list[str],
    scorer: Callable[..., Any] | None,
) -> Callable[[Doc], Doc]:
    """The subjects and objects of each of those relations."""
    return BioPairTagger(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        pairing=pairing,
        negatives=negatives,
        symmetric=symmetric,
        scorer=scorer,
    )


@Language.factory(
    "bilstm_crf_spans",
    assigns=["doc.spans", "doc.ents"],
    default_config={
        "symmetric": [],
        "scorer": {"@scorers": "spacy_triples.arguments_scorer.v1"},
        "model": {"@architectures": "spacy_triples.SpanTagger.v1", "tok2vec": _LISTENER},
    },
    default_score_weights={"arguments_f": 0.0},
)
def make_bilstm_crf_spans(
    nlp: Language, name: str, model: Model, symmetric: list[str], scorer: Callable[..., Any] | None
) -> Callable[[Doc], Doc]:
    """Entities with their types and roles."""
    return BilstmCrfSpans(nlp.vocab, model, name, symmetric=symmetric, scorer=scorer)


@Language.factory(
    "masked_pair_classifier",
    requires=["doc.spans"],
    assigns=["doc._.triples", "doc.spans", "doc.ents"],
    default_config={
        "threshold": None,
        "negatives": 4,
        "type_constraints": True,
        "margin": 16,
        "symmetric": [],
        "scorer": _TRIPLES_SCORER,
        "model": {
            "@architectures": "spacy_triples.PairClassifier.v1",
            "tok2vec": {
                "@architectures": "spacy_triples.OwnEncoder.v1",
                "pooling": _POOLING,
                "encoder": {
                    "@architectures": "spacy_triples.Encoder.v1",
                    "name": "google-bert/bert-base-multilingual-cased",
                },
            },
        },
    },
    default_score_weights=_TRIPLE_SCORES,
)
def make_masked_pair_classifier(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float | None,
    negatives: int,
    type_constraints: bool,
    margin: int | None,
    symmetric: list[str],
    scorer: Callable[..., Any] | None,
) -> Callable[[Doc], Doc]:
    """The relation of each subject and object, or none."""
    return MaskedPairClassifier(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        negatives=negatives,
        type_constraints=type_constraints,
        margin=margin,
        symmetric=symmetric,
        scorer=scorer,
    )


@Language.factory(
    "tlink_c",
    assigns=["doc.cats", "doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_triples.SentenceClassifier.v1", "tok2vec": _LISTENER}
    },
    default_score_weights={"tlink_c_accuracy": 1.0},
)
def make_tlink_c(nlp: Language, name: str, model: Model) -> Callable[[Doc], Doc]:
    """The temporal relation of each sentence."""
    return TlinkC(nlp.vocab, model, name)


@Language.factory(
    "tlink_pairs",
    assigns=["doc._.triples", "doc.spans", "doc.ents"],
    default_config={
        "threshold": 0.5,
        "link_threshold": 0.03,
        "model": {"@architectures": "spacy_triples.TemporalLinker.v1", "tok2vec": _LISTENER},
    },
    default_score_weights={"tlink_pairs_accuracy": 0.8, "tlink_entities_f": 0.2},
)
def make_tlink_pairs(
    nlp: Language, name: str, model: Model, threshold: float, link_threshold: float
) -> Callable[[Doc], Doc]:
    """Events, times, and temporal triples between them."""
    return TlinkPairs(nlp.vocab, model, name, threshold=threshold, link_threshold=link_threshold)


@Language.factory(
    "auxiliary_tasks",
    default_config={
        "model": {"@architectures": "spacy_triples.AuxiliaryHeads.v1", "tok2vec": _LISTENER}
    },
)
def make_auxiliary_tasks(nlp: Language, name: str, model: Model) -> Callable[[Doc], Doc]:
    """Trains the encoder on other tasks too, and predicts nothing."""
    return AuxiliaryTasks(nlp.vocab, model, name)


@Language.factory(
    "open_ie_tagger",
    assigns=["doc._.triples"],
    default_config={
        "threshold": 0.2,
        "model": {"@architectures": "spacy_triples.OpenTagger.v1", "tok2vec": _LISTENER},
    },
    default_score_weights={"open_ie_tagger_f": 1.0},
)
def make_open_ie_tagger(
    nlp: Language, name: str, model: Model, threshold: float
) -> Callable[[Doc], Doc]:
    """Open triples by tagging."""
    return OpenIeTagger(nlp.vocab, model, name, threshold=threshold)


@Language.factory("triple_ruler", assigns=["doc._.triples"])
def make_triple_ruler(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    """Triples from patterns."""
    return TripleRuler(nlp, name)


@Language.factory("reverb", assigns=["doc._.triples"], default_config={"threshold": 0.2})
def make_reverb(nlp: Language, name: str, threshold: float) -> Callable[[Doc], Doc]:
    """Open triples from part-of-speech tags."""
    return OpenRules(name, "reverb", threshold)


@Language.factory("ollie", assigns=["doc._.triples"], default_config={"threshold": 0.2})
def make_ollie(nlp: Language, name: str, threshold: float) -> Callable[[Doc], Doc]:
    """Open triples from a parse."""
    return OpenRules(name, "ollie", threshold)


@Language.factory(
    "zero_shot_relations",
    assigns=["doc._.triples", "doc.spans", "doc.ents"],
    default_config={
        "threshold": 0.5,
        "symmetric": [],
        "model": "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
        "entity_model": "dslim/bert-base-NER",
    },
)
def make_zero_shot_relations(
    nlp: Language,
    name: str,
    relations: dict[str, str | list[str]],
    threshold: float,
    symmetric: list[str],
    model: str,
    entity_model: str | None,
) -> Callable[[Doc], Doc]:
    """Triples of relations that are described in words."""
    return ZeroShotRelations(
        nlp,
        name,
        relations,
        threshold=threshold,
        symmetric=symmetric,
        model=model,
        entity_model=entity_model,
    )


@Language.factory("keyphrase_extractor", assigns=["doc.spans"], default_config={"limit": 15})
def make_keyphrase_extractor(nlp: Language, name: str, limit: int) -> Callable[[Doc], Doc]:
    """The phrases that sum a Doc up."""
    return KeyphraseExtractor(name, limit)


@Language.factory(
    "answer_reader", default_config={"threshold": 0.05, "model": "deepset/tinyroberta-squad2"}
)
def make_answer_reader(
    nlp: Language, name: str, threshold: float, model: str
) -> Callable[[Doc], Doc]:
    """Finds the answers to questions in passages. It leaves Docs as they are."""
    return AnswerReader(name, threshold=threshold, model=model)


@Language.factory("encoder_cleaner")
def make_encoder_cleaner(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    """Drops the transformer's output from each Doc. It goes after the last listener."""
    return clear_encoder_output
