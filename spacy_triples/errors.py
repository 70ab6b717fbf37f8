"""The errors that users are meant to read, and the count of what was changed silently otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

_PLACES_SHOWN = 3


class TriplesError(ValueError):
    """A mistake in the input or the set-up. The message says what, where and what to do."""


def check_at_least(lowest: int, **settings: int) -> None:
    """Refuse settings that are too small."""
    for name, value in settings.items():
        if value < lowest:
            raise TriplesError(f"{name} must be at least {lowest}, not {value}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file and record in front of any TriplesError raised inside."""
    try:
        yield
    except TriplesError as error:
        raise TriplesError(f"{place}: {error}") from None


class Report:
    """Counts what was repaired or dropped, and remembers where.

    place: The file and record being read.
    formats: The formats that were found.
    """

    def __init__(self, *, max_places: int | None = _PLACES_SHOWN) -> None:
        """max_places: How many places to remember for each kind of event; None for all."""
        self.place = ""
        self.formats: list[str] = []
        self.counts: Counter[str] = Counter()
        self.places: dict[str, Counter[str]] = defaultdict(Counter)
        self._max_places = max_places

    def note(self, event: str, count: int = 1) -> None:
        """Count an event at `self.place`."""
        if not count:
            return
        self.counts[event] += count
        places = self.places[event]
        if self.place and (self.place in places or len(places) != self._max_places):
            places[self.place] += count

    def lines(self) -> list[str]:
        """One line per kind of event."""
        return [
            f"{event}: {count:,}"
            + (f" (see {'; '.join(islice(places, _PLACES_SHOWN))})" if places else "")
            for event, count in self.counts.items()
            for places in [self.places[event]]
        ]
