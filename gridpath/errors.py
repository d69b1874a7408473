"""The one exception that users' mistakes raise."""


class GridError(ValueError):
    """A map, position or option that gridpath cannot use. The message names cause and place."""

    __module__ = "gridpath"


def quote(value: object, limit: int = 40) -> str:
    """Show a user's value in a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        return f"a huge {type(value).__name__}"
    text = " ".join(line.strip() for line in text.splitlines())
    return text if len(text) <= limit else text[: limit - 3] + "..."
