class Refused(ValueError):
    """Input that the rules do not allow. The message names the cause in a player's words."""

    def __init__(self, message: str, *, field: str | None = None, post: int | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.post = post


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
