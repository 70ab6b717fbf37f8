"""The measurements behind docs/benchmarks.md. Run them from the project's root."""
