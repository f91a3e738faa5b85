"""A file per model: its parameters, its M-step, and how it infers a document."""
