"""From score arrays to structures, in numpy."""
