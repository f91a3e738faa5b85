"""Reading the CORPUS that a command applies a model to."""

from pathlib import Path

from lda_cli.arrays import padded_width
from lda_cli.corpus.corpus import Corpus
from lda_cli.corpus.reading import Source, read_corpus
from lda_cli.models.saved import SavedModel
from lda_cli.store.shelf import Shelf


def corpus_for(saved: SavedModel, path: Path, vocab: Path | None, memory: int | None) -> Corpus:
    """Read a corpus, in the model's ids."""
    model, shelf = saved.model, Shelf(memory)
    corpus = read_corpus(
        Source(path, vocab), shelf, tagged=model.tagged, known_words=model.vocabulary,
        known_tags=model.tags,
    )  # fmt: skip
    n_documents, n_entries = corpus.largest_shard
    width = padded_width(model.n_topics)
    shelf.reserve((8 * len(model.vocabulary) + 20 * n_documents) * width + 40 * n_entries)
    return corpus.matched_to(model.vocabulary, model.tags)
