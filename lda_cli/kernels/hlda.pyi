from lda_cli.arrays import Array, Doubles, Ints

class Sampler:
    def __init__(
        self,
        tree: object,
        tokens: object,
        levels: Array,
        paths: Ints,
        alpha: Doubles,
        eta: float,
        gamma: float,
    ) -> None: ...
    def count(self) -> None: ...
    def sweep(self, d: int, key: int, move_paths: bool) -> int: ...
