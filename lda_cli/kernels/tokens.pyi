from lda_cli.arrays import Ints, Offsets

class Scanner:
    spellings: list[bytes]
    n_skipped: int
    def __init__(self, whole_fields: bool, mark_stops: bool) -> None: ...
    def scan(self, texts: list[str]) -> tuple[Offsets, Ints]: ...
