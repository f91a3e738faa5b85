from lda_cli.arrays import Ints, Offsets

class Malformed(Exception): ...

def entry_lines(
    text: bytes, word_ids: object, tag_ids: object | None
) -> tuple[Offsets, Ints, Ints, Ints | None]: ...
def triple_lines(
    text: bytes, n_documents: int, word_ids: object, has_counts: bool, most_lines: int
) -> Ints: ...
