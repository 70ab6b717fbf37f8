"""Timings beside a baseline, each in turns within one run."""
