"""A file per suite, each with `run(bench)`, which yields rows."""
