"""Making a trained pipeline fast on a CPU, at a measured cost."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..encoder.model import find_encoders, get_shim, split_pieces
from ..encoder.shim import CALIBRATION_WINDOWS
from ..errors import TriplesError
from ..runtime.graph import Precision
from ..scoring.assessment import Assessment
from .evaluate import assess

MAX_LOSS = 0.5


@dataclass(frozen=True, slots=True)
class Optimization:
    """The form that was kept, and the `measure` on dev, in percent, of each that was tried."""

    precision: Precision
    dev_f1: dict[str, float]
    measure: str

    def __str__(self) -> str:
        before, int8 = self.dev_f1["torch"], self.dev_f1["int8"]
        if self.precision == "int8":
            return (
                f"The encoder runs as int8. On dev, {self.measure} was {before:.1f} "
                f"and is {int8:.1f} now."
            )
        return (
            f"The encoder stays in float, because int8 would take {self.measure} on dev from "
            f"{before:.1f} to {int8:.1f}. It is {self.dev_f1['float']:.1f} now. "
            f"A higher --max-loss gets you the speed of int8."
        )


def require_encoders(nlp: Language) -> list[Model]:
    """Those that can be optimized, of which there must be one."""
    if encoders := list(find_encoders(nlp)):
        return encoders
    raise TriplesError("the pipeline has no spacy_triples.Encoder.v1 to optimize")


def optimize(nlp: Language, dev: Sequence[Doc], *, max_loss: float = MAX_LOSS) -> Optimization:
    """Give the pipeline's encoders an OpenVINO form, and note the outcome in `nlp.meta`.

    dev: Annotated Docs. Their text sets int8's ranges, and their triples measure its cost.
    max_loss: The most F1 points that int8 may cost; past it, a float form is kept.
    """
    encoders = require_encoders(nlp)
    docs = [nlp.tokenizer(doc.text) for doc in dev]

    def try_form(precision: Precision | None) -> Assessment:
        for encoder in encoders:
            windows = [window for doc in docs for window in split_pieces(encoder, doc).windows]
            samples = random.Random(0).sample(windows, min(len(windows), CALIBRATION_WINDOWS))
            get_shim(encoder).optimize(precision, samples)
        return assess(nlp, dev)

    before = try_form(None)
    dev_f1 = {"torch": 100 * before.value, "int8": 100 * try_form("int8").value}
    if dev_f1["torch"] - dev_f1["int8"] > max_loss:
        dev_f1["float"] = 100 * try_form("float").value
    outcome = Optimization("float" if "float" in dev_f1 else "int8", dev_f1, before.measure)
    nlp.meta["optimization"] = asdict(outcome)
    return outcome
