"""A model with what was kept of its training, and the way to and from a MODEL argument."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lda_cli.arrays import Array, Doubles, row_runs
from lda_cli.corpus.corpus import Corpus
from lda_cli.corpus.labels import LABELS, Label, Labels
from lda_cli.corpus.reading import RECIPE, vocabulary_beside
from lda_cli.corpus.vocabulary import Vocabulary, read_vocabulary
from lda_cli.errors import BadFile, Problem
from lda_cli.events import note
from lda_cli.models import ldac
from lda_cli.models.base import Model, model_class
from lda_cli.models.lda import Lda
from lda_cli.store.folder import MANIFEST, Folder, FolderWriter

WORDS, TAGS = "vocabulary.json", "tags.json"


@dataclass(frozen=True)
class Training:
    """What the model keeps of its training corpus."""

    doc_topic: Array  # proportions, or coordinates if the model is not probabilistic
    doc_totals: Doubles  # what the proportions were divided by: the sum of gamma
    doc_lengths: Array
    word_counts: Array
    objectives: Doubles  # by iteration
    labels: Labels | None

    def fault(self, probabilistic: bool) -> str | None:
        """The name of an array whose values no fit could have given."""
        for name in ("doc_lengths", "word_counts"):
            counts = getattr(self, name)
            if not 0 <= float(counts.min()) <= float(counts.max()) < 1e18 or not counts.any():
                return name
        for name in ("doc_totals", "objectives"):
            if not np.isfinite(getattr(self, name)).all():
                return name
        least, most = (0, 1.01) if probabilistic else (-1e15, 1e15)
        for part in (self.doc_topic[rows] for rows in row_runs(*self.doc_topic.shape)):
            if not least <= part.min() <= part.max() <= most:
                return "doc_topic"
            if probabilistic and (part @ np.ones(part.shape[1], part.dtype)).min() < 0.99:
                return "doc_topic"
        return None

    def labels_of(self, rows: set[int]) -> dict[int, Label]:
        if self.labels is None:
            return {row: Label(str(row)) for row in rows}
        return self.labels.pick(rows, len(self.doc_topic))


TRAINING_AXES = {
    "doc_topic": "DK", "doc_totals": "D", "doc_lengths": "D", "word_counts": "V", "objectives": "I",
}  # fmt: skip


@dataclass(frozen=True)
class SavedModel:
    path: Path
    model: Model
    settings: dict[str, Any] = field(default_factory=dict)
    recipe: Path | None = None
    unchecked: Training | None = None

    @cached_property
    def kept(self) -> Training | None:
        """Checked on first use, since it is as large as the corpus and many commands need none."""
        if self.unchecked and self.path.is_dir():
            _refuse_array(self.path, self.unchecked.fault(self.model.probabilistic))
        return self.unchecked

    @property
    def training(self) -> Training:
        if self.kept is None:
            raise Problem(f"{self.path} has no .gamma file, so its documents are not known")
        return self.kept


def save_model(
    path: Path,
    model: Model,
    corpus: Corpus,
    weights: Iterable[Array],
    objectives: list[float],
    settings: dict[str, Any],
) -> None:
    """Fill a draft folder. `weights` gives the documents' topic weights, a shard at a time."""
    writer, totals = FolderWriter(path), []

    def proportions() -> Iterator[Array]:
        for part in weights:
            totals.append(part.sum(axis=1, dtype=np.float64))
            yield model.proportions(part)

    for name, array in model.arrays().items():
        writer.add_array(name, array)
    writer.add_rows("doc_topic", (corpus.n_documents, model.n_topics), "<f4", proportions())
    writer.add_array("doc_totals", np.concatenate(totals))
    writer.add_array("doc_lengths", corpus.lengths)
    writer.add_array("word_counts", corpus.word_counts)
    writer.add_array("objectives", np.array(objectives, np.float64))
    writer.add_json(WORDS, model.vocabulary.words)
    if model.tags:
        writer.add_json(TAGS, model.tags.words)
    if corpus.labels:
        with (path / LABELS).open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(label.to_line() for label in corpus.labels)
    if corpus.recipe:
        (path / RECIPE).write_bytes(corpus.recipe)
    named = {
        "named_words": model.vocabulary.named,
        "named_tags": bool(model.tags and model.tags.named),
    }
    writer.finish({"kind": model.kind, "topics": model.n_topics, **named, "settings": settings})


def load_model(path: Path) -> SavedModel:
    """Open a model folder, or the prefix of an lda-c model."""
    if path.is_dir() and not (path / MANIFEST).exists() and (path / "final.beta").exists():
        path = path / "final"
    elif path.suffix == ".beta" and path.is_file():
        path = path.with_suffix("")
    if not (path / MANIFEST).exists() and ldac.beside(path, "beta").exists():
        return _load_lda_c(path)
    if not path.exists():
        raise BadFile(path, None, f"no such model folder, and no {path.name}.beta")
    return _load_folder(Folder.open(path))


def _refuse_array(folder: Path, name: str | None) -> None:
    if name:
        raise BadFile(folder / f"{name}.npy", None, "damaged: it holds impossible values")


def _load_folder(folder: Folder) -> SavedModel:
    if not (cls := model_class(kind := folder.field("kind", str))):
        raise BadFile(folder.path / MANIFEST, None, f"this lda-cli has no model of kind {kind!r}")
    words = Vocabulary(folder.strings(WORDS), "the model", named=folder.field("named_words", bool))
    sizes, tags = {"V": len(words), "K": folder.field("topics", int)}, None
    if cls.tagged:
        tags = Vocabulary(folder.strings(TAGS), "the model", named=folder.field("named_tags", bool))
        sizes["T"] = len(tags)
    arrays = {name: folder.array(name, axes, sizes) for name, axes in cls.axes.items()}
    kept = {name: folder.array(name, axes, sizes) for name, axes in TRAINING_AXES.items()}
    if any(sizes.get(axis) == 0 for axis in "VKTD"):
        raise BadFile(folder.path / MANIFEST, None, "damaged: the model is empty")
    if "alpha" in arrays:
        arrays["alpha"] = np.array(arrays["alpha"], np.float64)
    model = cls.of(arrays, words, tags)
    _refuse_array(folder.path, model.fault())
    labels = folder.optional_file(LABELS)
    training = Training(**kept, labels=Labels(labels) if labels else None)
    settings = folder.field("settings", dict)
    steps, tolerance = (settings.get(key) or 0 for key in ("document_max_iter", "document_tol"))
    if type(steps) is not int or abs(steps) >= 2**31 or type(tolerance) not in (int, float):
        raise BadFile(folder.path / MANIFEST, None, "damaged: 'settings' is wrong")
    return SavedModel(folder.path, model, settings, folder.optional_file(RECIPE), training)


def _load_lda_c(prefix: Path) -> SavedModel:
    log_beta = ldac.read_log_beta(prefix)
    n_words, n_topics = log_beta.shape
    alpha = np.full(n_topics, ldac.read_alpha(prefix, log_beta.shape))
    vocabulary = Vocabulary.of_ids(n_words)
    if path := vocabulary_beside(prefix):
        # lda-c's matrix stops at the highest id in its corpus, so a vocabulary may be longer.
        if len(names := read_vocabulary(path)) < n_words:
            raise BadFile(path, None, f"{len(names):,} words, but {prefix}.beta has {n_words:,}")
        vocabulary = Vocabulary(names.words[:n_words], "the model")
        note(f"The model's vocabulary is {path}.")
    model = Lda(vocabulary=vocabulary, log_beta=log_beta, alpha=alpha, eta=np.array(0.0))
    if model.fault():
        raise BadFile(ldac.beside(prefix, "beta"), None, "a topic gives no word any probability")
    return SavedModel(prefix, model, unchecked=_lda_c_training(prefix, model))


def _lda_c_training(prefix: Path, model: Lda) -> Training | None:
    if not (path := ldac.beside(prefix, "gamma")).exists():
        return None
    gamma = ldac.read_gamma(path, model.n_topics)
    totals = gamma.sum(axis=1)
    tokens = np.maximum(gamma - model.alpha, 0)
    lengths, word_counts = tokens.sum(axis=1), model.word_topic() @ tokens.sum(axis=0)
    return Training(gamma / totals[:, None], totals, lengths, word_counts, np.zeros(0), None)
