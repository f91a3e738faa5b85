"""From raw text to a corpus: reading documents, finding their words, and the recipe for both."""
