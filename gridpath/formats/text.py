"""Turn what was saved into plain text with one kind of line end."""

from gridpath.errors import GridError


def clean(content: str | bytes) -> str:
    text = content if isinstance(content, str) else content.decode("utf-8-sig", "replace")
    if "\0" in text:
        raise GridError("this is a binary file, not a map")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise GridError("the map is empty")
    return text
