"""docs/open.md, docs/patterns.md and docs/questions.md give the figures.

python -m benchmarks.untrained PART ...
"""

import typer

from .bootstrapping import bootstrapping
from .carb import carb
from .growth import growth
from .keyphrases import keyphrases
from .questions import questions

if __name__ == "__main__":
    app = typer.Typer()
    for part in (carb, bootstrapping, keyphrases, questions, growth):
        app.command()(part)
    app()
