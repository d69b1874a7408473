"""Pick the nested lists out of source code in any language. Nothing is ever evaluated."""

import contextlib
import json
import re
from typing import Any, NamedTuple

from gridpath.errors import GridError, quote

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_GAP = r"(?:\s++|//[^\n]*+|#[^\n]*+|/\*(?:[^*]|\*(?!/)){0,999}+\*/|vec!){0,60}+"
# A bracket that is followed by another, or by a string that is not a key. `f(` opens no list.
_BEGIN = re.compile(
    rf"(?:[\[{{]|(?<![\w\])])\()(?={_GAP}(?:[\[{{(](?!{_GAP}(?:{_STRING})\s*:)|(?:{_STRING})\s*+(?!:)))"
)
_TOKEN = re.compile(
    _GAP
    + r"""(?:[\[{(](?P<row>[\w\s,.+-]*+)[\]})]|(?P<open>[\[{(])|(?P<close>[\]})])|(?P<comma>,)"""
    + rf"""|(?P<string>{_STRING})|(?P<word>[^\s,\[\]{{}}()"']++))"""
)
_ROW_LINE = r"^[ \t]*\[[^\[\]\n]*\][ \t,]*$"


class Found(NamedTuple):
    name: str
    value: list[Any]  # of lists and strings


def scan(text: str) -> tuple[list[Found], str]:
    """Return the lists of rows in `text`, and all that lies around them."""
    lines = [] if _BEGIN.search(text) else list(re.finditer(_ROW_LINE, text, re.MULTILINE))
    if len(lines) > 1:  # printed a row at a time
        begin, end = lines[0].start(), lines[-1].end()
        text = f"{text[:begin]}[{text[begin:end]}]{text[end:]}"
    found, around, position = [], [], 0
    while opening := _BEGIN.search(text, position):
        before = text[position : opening.start()]
        name = re.search(r"""(\w+)["']?\s*(\[\w*\])*\s*[:=][^:=]*$""", before[-200:])
        value, position = _parse(text, opening.start())
        found.append(Found(name[1] if name else "", value))
        around.append(before)
    return found, " ".join([*around, text[position:]])


def _parse(text: str, position: int) -> tuple[list[Any], int]:
    """Read the list that opens at `position`. Return it, and where it ends."""

    def fault(cause: str) -> GridError:
        return GridError(f"line {text.count(chr(10), 0, position) + 1}: {cause}")

    stack: list[list[Any]] = [[]]
    wants_item = True
    while token := _TOKEN.match(text, position):
        kind, position = token.lastgroup, token.end()
        content = token[kind or 0]
        if "..." in content and kind != "string":
            raise fault("the list was shortened with '...'; save it whole, with numpy.savetxt")
        if (kind == "comma" and wants_item) or (
            kind == "row" and ",," in "".join(f",{content}".split())
        ):
            raise fault("a comma follows no cell")
        wants_item = kind in ("comma", "open")
        if kind == "open":
            if len(stack) > 3:
                raise fault("lists nest three deep at most")
            stack.append([])
        elif kind == "close":
            closed = stack.pop()
            stack[-1].append(closed)
        elif kind == "row":
            stack[-1].append(content.replace(",", " ").split())
        elif kind == "string":
            stack[-1].append(_unquoted(content))
        elif kind == "word":
            if len(stack) == 2:
                raise fault(f"{quote(content)} stands where a row should")
            stack[-1].append(content)
        if len(stack) == 1:
            return stack[0][0], position
    raise fault("the list is not closed")


def _unquoted(string: str) -> str:
    if "\\" in string:
        with contextlib.suppress(ValueError):
            return str(json.loads(f'"{string[1:-1]}"'))
    return string[1:-1]
