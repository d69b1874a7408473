"""Pick the nested lists out of source code in any language. Nothing is ever evaluated."""

import contextlib
import json
import re
from typing import Any, NamedTuple

from gridpath.errors import GridError, quote
from gridpath.formats.text.beside import LIST

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# Blanks and comments. A `#` before a comma or a bracket is a wall, as Java prints it.
_GAP = r"(?:\s++|(?://|-- |#(?![,\]]))[^\n]*+|/\*(?:[^*]|\*(?!/)){0,999}+\*/){0,60}+"
# A list of rows begins at a bracket that is followed by another, or by a string that is not a key.
# The bracket of a call such as `f(` begins none, and the text of a JSON member is passed over.
_BEGIN = re.compile(
    r'(?P<text>"\s*+:\s*+"(?:[^"\\\n]|\\.)*+")|(?:[\[{]|(?<![\w\])])\()'
    rf"(?={_GAP}(?:[\[{{(](?!{_GAP}(?:{_STRING})\s*:)|(?:{_STRING})\s*+(?!:)))"
)
_NAME = r"""(\w+)["']?\s*(\[\w*\])*\s*[:=]\s*+([^:=\n]*+|[^:=]*\(\s*+)\Z"""
_TOKEN = re.compile(
    f"(?P<gap>{_GAP})"
    + r"""(?:[\[{(](?P<row>[\w\s,.+-]*+)[\]})]|(?P<open>[\[{(])|(?P<close>[\]})])|(?P<comma>,)"""
    + rf"""|(?P<string>{_STRING})|(?P<word>[^\s,\[\]{{}}()"']++))"""
)
_NESTED = rf"[\[{{(]{_GAP}[\[{{(]"
# This matches a row printed on a line of its own, even if it has lost a bracket.
_ROW_LINE = (
    r"""(?m)^[ \t]*+(?:[\[{(] *+(?:[\d.#"']|(?i:true|false)).*"""
    r"|.{0,4}\d(?:,[\d ,.]*+| [\d .]++)[\]})][ ,]*+$|.{1,4}, ?\d\]"
    r"|.{0,4}(?i:true|false)[, ].*[\]})][ ,]*+$)"
)
# This matches the start of an object or a call with keywords: `{"x":`, `{x =`, `(x=`, `{(0, 0):`.
OBJECT = r"""[{(]\s*+(["']?\w++["']?|\([\d, ]++\))\s*+[:=]"""
NOT_CELLS = (
    "this is a list of objects or coordinates, not a grid of cells; "
    "save just the field that marks a wall, as rows such as [[0, 1], [0, 0]]"
)
_OPENERS = {"]": "[", "}": "{", ")": "("}
_MATLAB = r"(=|\A)(\s*+)\[([\d\s,.;+-]++)\]"
# These remove what languages put around the brackets. Each entry is a word without which the
# pattern is not tried, then the pattern, then its replacement.
_WRAPPERS = (
    ("vec!", r"vec!", ""),
    ("new", r"\bnew *+\w*+ *+(\[[\w,]*+\])++", ""),
    ("{", r"(\[\d*+\]){1,3}\w++(?=\{)", ""),  # Go's []int{
    (":", r":( *+)\[\[[A-Za-z][^=\n]{0,40}\] *+=", " ="),  # a type, as in g: [[Int]] =
    ("np.", r"\bnp\.(?:u?int|float)\d++\(([\d.]++)\)|\bnp\.(True|False)_", r"\1\2"),
    ("array(", r"\b(?:np\.)?array\((\[[^\[\]]*+\])[^()]{0,40}\)", r"\1"),
    ("list(", rf"\blist\(({_STRING})\)", r"\1"),
    ("(", r"\b(?:\w{0,9}(?:Array|array|List|list)Of|List\.of|Arrays\.asList|Array|List)\(", "("),
    ("array(", r"\barray\((?!\s*+[\[(])", "("),  # PHP
    ("f", r"(?<=\d)f(?= *+[,}\])])", ""),  # 1.0f
)


class Found(NamedTuple):
    name: str
    value: list[Any]


def scan(text: str) -> tuple[list[Found], str]:
    """Return the lists of rows in `text`, and the rest of the text with `LIST` in their places."""
    for word, pattern, replacement in _WRAPPERS:
        text = re.sub(pattern, replacement, text) if word in text else text
    text = _with_outer_brackets(text)
    found: list[Found] = []
    around: list[str] = []
    end = position = 0
    is_json = True
    while opening := _BEGIN.search(text, position):
        begin, position = opening.span()
        if opening["text"]:
            continue
        around.append(text[end:begin])
        name = re.search(_NAME, around[-1][-200:])
        if is_json:
            try:
                value, end = json.JSONDecoder(parse_constant=str).raw_decode(text, begin)
            except (ValueError, RecursionError):
                is_json = False
        if not is_json:
            value, end = _parse(text, begin)
        found.append(Found(name[1] if name else "", value))
        position = end
    rest = LIST.join([*around, text[end:]])
    # A spare closing bracket after a list shows that a stray one has cut the list short.
    if found and rest.partition(LIST)[2].count(closer := text[end - 1]) > rest.count(
        _OPENERS[closer]
    ):
        line = text.count("\n", 0, text.rindex(closer)) + 1
        raise GridError(f"line {line}: this {closer!r} stands after the end of the list")
    return found, rest


def _with_outer_brackets(text: str) -> str:
    """Add the brackets that a MATLAB matrix lacks, or that rows printed on separate lines do."""
    if re.search(_NESTED, text):
        return text
    if (nested := re.sub(_MATLAB, _nested_matrix, text)) != text:
        return nested
    lines = list(re.finditer(_ROW_LINE, text))
    if len(lines) < 2:
        return text
    begin, end = lines[0].start(), lines[-1].end()
    return f"{text[:begin]}[{text[begin:end]}\n]{text[end:]}"


def _nested_matrix(match: re.Match[str]) -> str:
    sign, blanks, body = match.groups()
    if ";" not in body and ("," in body or "\n" not in body.strip()):
        return match[0]  # This is a flat list, even if it takes several lines.
    rows = re.sub(r"[^;\s][^;\n]*+", r"[\g<0>]", body).replace(";", " ")
    return f"{sign}{blanks}[{rows}]"


def _parse(text: str, position: int) -> tuple[list[Any], int]:
    """Read the list that opens at `position`. Return it, and where it ends."""

    def fault(cause: str) -> GridError:
        return GridError(f"line {text.count(chr(10), 0, position) + 1}: {cause}")

    begin = position
    stack: list[list[Any]] = [[]]
    wants_item, openers = True, []
    while token := _TOKEN.match(text, position):
        kind, position = token.lastgroup, token.end()
        content = token[kind or 0]
        if "#" in token["gap"] and (hidden := _hidden_cells(token["gap"])):
            position = text.index(hidden, token.start())
            raise fault(f"{quote(hidden)} could be a comment or cells; remove it, or its '#'")
        if kind in ("open", "row"):
            openers.append(text[token.end("gap")])
        if kind in ("close", "row") and (opener := openers.pop()) != _OPENERS[text[position - 1]]:
            raise fault(f"{text[position - 1]!r} cannot close {opener!r}")
        if "..." in content and kind != "string":
            raise fault("the list was shortened with '...'; save it whole, with numpy.savetxt")
        if (kind == "comma" and wants_item) or (
            kind == "row" and ",," in "".join(f",{content}".split())
        ):
            raise fault("a comma follows no cell")
        wants_item = kind in ("comma", "open")
        if kind == "open":
            if re.match(OBJECT, text[position - 1 : position + 99]):
                raise fault(NOT_CELLS)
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
    position = begin
    raise fault("the list that opens here is not closed")


def _hidden_cells(gap: str) -> str | None:
    """Return the first `#` comment that is written like cells and holds no word, if any."""
    for comment in re.findall(r"(?m)^[ \t]*+(#.*)", gap):
        bare = re.split("#|//", re.sub(f"{_STRING}|(?i:true|false)", "'", comment))[1]
        if re.search(r"""[\[{("']|^\d[\d.]*+,""", bare) and not re.search(r"[^\W\d_]{2}", bare):
            return str(comment)
    return None


def _unquoted(string: str) -> str:
    if "\\" in string:
        with contextlib.suppress(ValueError):
            return str(json.loads(f'"{string[1:-1]}"'))
    return string[1:-1]
