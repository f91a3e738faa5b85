"""The words of one short text, made exactly as the training text's were."""

from pathlib import Path

from lda_cli.corpus.text.lexicon import Lexicon
from lda_cli.corpus.text.recipe import read_recipe
from lda_cli.corpus.text.scanning import Scan
from lda_cli.store.shelf import Shelf


def query_words(recipe: Path, text: str) -> list[str]:
    """In order, without stop words. Some may be unknown to the model."""
    rules = read_recipe(recipe)
    scan = Scan(rules, Shelf(), for_phrases=bool(rules.phrases))
    scan.add([[text]])
    lexicon = Lexicon.of(scan.spellings, rules)
    (tokens,) = scan
    return [lexicon.words[word] for word in lexicon.words_in(tokens).tolist() if word >= 0]
