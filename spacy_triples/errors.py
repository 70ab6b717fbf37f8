"""The errors that users are meant to read, and the count of what was changed silently otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

_EXAMPLES_SHOWN = 3


class TriplesError(ValueError):
    """A mistake in the input or the set-up. The message says what, where and what to do."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file and record in front of any TriplesError raised inside."""
    try:
        yield
    except TriplesError as error:
        raise TriplesError(f"{place}: {error}") from None


class Report:
    """Counts what was repaired or dropped, and remembers the first places of each kind."""

    def __init__(self) -> None:
        self.place = ""
        self.counts: Counter[str] = Counter()
        self._places: dict[str, list[str]] = defaultdict(list)

    def note(self, event: str) -> None:
        """Count one event at `self.place`."""
        self.counts[event] += 1
        places = self._places[event]
        if self.place and self.place not in places and len(places) < _EXAMPLES_SHOWN:
            places.append(self.place)

    def lines(self) -> list[str]:
        """One line per kind of event."""
        return [
            f"{event}: {count:,}"
            + (f" (see {'; '.join(places)})" if (places := self._places[event]) else "")
            for event, count in self.counts.items()
        ]
