"""`show-topics`: heaps, with weights and documents, in each of its formats."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lda_cli.analysis.heaps import best_rows
from lda_cli.corpus.labels import Label
from lda_cli.errors import Problem
from lda_cli.models.base import Model
from lda_cli.models.saved import Training
from lda_cli.output.text import json_line, one_field, printable, sheet_cell, tsv_cell


@dataclass
class Heap:
    prefix: str
    number: int
    words: list[tuple[str, float]]
    name: str = ""  # a tag's
    documents: list[tuple[Label, float]] = field(default_factory=list)


def topic_heaps(model: Model, n_words: int) -> list[Heap]:
    heaps, names = [], model.vocabulary.words
    for topic, rows in enumerate(best_rows(model.rankings()["Topic"], n_words)):
        weights = model.word_weights(rows, topic).tolist()
        heaps.append(
            Heap("Topic", topic, [(names[w], p) for w, p in zip(rows, weights, strict=True)])
        )
    return heaps


def tag_heaps(model: Model, n_words: int) -> list[Heap]:
    weights, names = model.word_tag(), model.vocabulary.words
    assert model.tags is not None
    return [
        Heap("Tag", tag, [(names[w], float(weights[w, tag])) for w in rows], model.tags.words[tag])
        for tag, rows in enumerate(best_rows(model.rankings()["Tag"], n_words))
    ]


def find_tag(model: Model, name: str) -> int:
    if model.tags is None:
        raise Problem("this model has no tags")
    if name in model.tags.ids:
        return model.tags.ids[name]
    if name.isdecimal() and int(name) < len(model.tags):
        return int(name)
    raise Problem(f"no tag is called {name!r}; the first are: {', '.join(model.tags.words[:20])}")


def add_documents(heaps: list[Heap], training: Training, n_documents: int) -> None:
    # An empty document has only its prior, which says nothing of a topic.
    filled = training.doc_lengths > 0
    scores = training.doc_topic if filled.all() else training.doc_topic * filled[:, None]
    best = [
        [row for row in rows if filled[row]] for rows in best_rows(scores, n_documents).tolist()
    ]
    labels = training.labels_of({row for rows in best for row in rows})
    for heap in heaps:
        rows = best[heap.number]
        heap.documents = [(labels[row], float(scores[row, heap.number])) for row in rows]


def heap_format(heaps: list[Heap]) -> Iterator[str]:
    for heap in heaps:
        yield f"{heap.prefix}Heap{heap.number}: {' '.join(one_field(w) for w, _ in heap.words)}"
        for label, share in heap.documents:
            columns = [f"{name}={value}" for name, value in label.columns.items()]
            yield printable(
                "  ".join([f"    {share:.3f}", label.id, *columns, label.snippet]).rstrip()
            )


def tsv_format(heaps: list[Heap]) -> Iterator[str]:
    """A row for each word, or for each document if there are any."""
    owner = heaps[0].prefix.lower()
    if not any(heap.documents for heap in heaps):
        yield f"{owner}\trank\tword\tweight"
        for heap in heaps:
            for rank, (word, weight) in enumerate(heap.words, 1):
                name = sheet_cell(heap.name) or heap.number
                yield f"{name}\t{rank}\t{tsv_cell(word)}\t{weight:.6g}"
        return
    names = list(
        {name: 0 for heap in heaps for label, _ in heap.documents for name in label.columns}
    )
    yield "\t".join([owner, "rank", "doc", "weight", "snippet", *map(sheet_cell, names)])
    for heap in heaps:
        for rank, (label, share) in enumerate(heap.documents, 1):
            cells = [label.id, f"{share:.6g}", label.snippet, *map(label.text_of, names)]
            yield "\t".join([str(heap.number), str(rank), *map(sheet_cell, cells)])


def json_format(heaps: list[Heap]) -> Iterator[str]:
    records = [
        {heap.prefix.lower(): heap.number}
        | ({"name": heap.name} if heap.name else {})
        | {"words": [{"word": word, "weight": weight} for word, weight in heap.words]}
        | (
            {"documents": [vars(d) | {"weight": w} for d, w in heap.documents]}
            if heap.documents
            else {}
        )
        for heap in heaps
    ]
    yield "[\n" + ",\n".join(map(json_line, records)) + "\n]"


def table_format(heaps: list[Heap], width: int) -> Iterator[str]:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    documents = ["Documents"] * any(heap.documents for heap in heaps)
    table = Table(heaps[0].prefix, "Words", *documents, show_lines=bool(documents))
    for heap in heaps:
        lines = [printable(f"{w:.3f}  {d.id}  {d.snippet}") for d, w in heap.documents]
        words = printable(", ".join(word for word, _ in heap.words))
        cells = [
            printable(f"{heap.number} {heap.name}"),
            words,
            *["\n".join(lines)] * len(documents),
        ]
        table.add_row(*map(Text, cells))
    console = Console(width=width)
    with console.capture() as captured:
        console.print(table)
    yield captured.get().rstrip("\n")
