MAX_BITS: int

class Field:
    p: int
    degree: int
    lanes: int
    kernel: str
    def __init__(self, p: int, degree: int = 1, *, batch: bool = False) -> None: ...
