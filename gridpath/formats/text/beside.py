"""Read what the text beside a map says about K, and notice a start or a goal in it."""

import re

from gridpath.errors import GridError, quote
from gridpath.formats.sheet import Sheet

LIST = "\0"  # This stands where a list was cut out of the text.
END_NAMES = {
    "start": r'start|source|src|begin|entrance|spawn|player|init(?:ial)?|s[xr]|(?<=")(?:from|s)',
    "goal": r'goal|end|target|dest(?:ination)?|dst|finish|exit|[gte][xr]|(?<=")(?:to|t)',
}
END_SUFFIX = r"s?(?:[_ ]?(?:pos(?:ition)?|cell|point|node|row|col(?:umn)?|[xyrc])s?)?"

_WORD_START = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z][a-z]))"  # `levelExit` has two words.
# What follows an end's name: `: 0`, ` = Point(0, 1)`, ` at (0, 1)` or ` 0 1`.
_POSITION = (
    r"""["']?(?:\[\d*\]|(?:, *\w+){1,3})?\s*+(?:[:=]=?[\s"'-]*+[\d\0]|"""
    r"(?::?=|:|at|is)?\s*+(?:(?:new )?[\w.]{0,20}(?:\[\])?[\[({][^\])}]{0,99}?\d|\d+[ ,]+\d))"
)
# A pair with no name that directly follows a list, as in `search(LIST, (0, 1), (2, 3))`.
_BARE_PAIR = r"\0[\s,]*+[\[(] *\d+, *\d+ *[\])]"
# The tokens of code in most languages. No string or comment runs on past a list.
_CODE = (
    r"""(?P<key>["'][kK]["'](?=\s*:))|(?P<open>[\[{(])|(?P<close>[\]})])"""
    r"""|(?P<string>\"{3}[^\0]*?(?:\"{3}|(?=\0)|\Z)|'{3}[^\0]*?(?:'{3}|(?=\0)|\Z)"""
    r"""|"(?:[^"\\\n\0]|\\.)*+"|(?<!\w)'[^'\n\0]*+')"""
    r"|(?P<comment>(?:#|//|%|-- )[^\n\0]*+|(?:/\*|<!--)[^\0]*?(?:\*/|-->|(?=\0)|\Z))"
    r"|[^\"'\[\]{}()#/%<-]+|."
)
# A line that ends with a colon, and the more deeply indented lines below it.
_INDENTED_BLOCK = r"(?m)^([ \t]*+)\S.*:[ \t]*+(?:\n++\1[ \t].*)+"
# A statement or a member that sets k. It may begin with a declaration such as `const int`.
_K = (
    r"(?im)(?:^|[,;{(`\0]|input:)[ \t]*+"
    r"(?:(?:const\w*|final|static|public|private|let|mut|var|val|local|auto|int|long) +){0,4}"
    r"\$?k\s*+(?:: *\w+ *=|:=|[:=])\s*+(?!=|(?!true|false)[a-z_])([^\n,;`})\0]*)"
)


def read_code(sheet: Sheet, text: str) -> None:
    """`text` is the JSON or the source code around a list, with `LIST` in the list's place."""
    bare_number = re.findall(r"\A\s*\0[\s,]*(-?\d+)\s*\Z", text)  # As in LeetCode's test input.
    code = _own_scope(re.sub(r"(?mi)^#define +k +", "k = ", text))
    code = re.sub(r"(?m)^[ \t]*+(\w++(?:, *\w++)++) *=(.*)", _one_by_one, code)
    sheet.k = _budget(bare_number or re.findall(_K, code))
    _doubt_ends(sheet, text)


def _one_by_one(assignment: re.Match[str]) -> str:
    """Turn `n, k = 4, 2` into two statements, or into none if the values cannot be paired."""
    names, values = (side.split(",") for side in assignment.groups())
    return ";".join(map("{}={}".format, names, values)) if len(names) == len(values) else ""


def read_remarks(sheet: Sheet, gaps: list[str], at: int) -> None:
    """Read the prose around map number `at`. `gaps` has that above each map, then that below all.

    A line such as `K = 3` gives K. It stands above its map, unless one follows the last map.
    """
    found = [re.findall(r"(?im)^[ \t]*+k *+[=:] *+(-?\d[\d.]*+)[ \t,;]*+$", gap) for gap in gaps]
    if sum(map(bool, found)) == 1 and (found[0] or found[-1]):
        at = 0 if found[0] else len(gaps) - 2  # One line above or below all the maps is for each.
    if spellings := found[at + bool(found[-1])]:
        has_own = sheet.k and not sheet.k_is_implied
        sheet.k = _budget([*spellings, str(sheet.k)] if has_own else spellings)
        sheet.k_is_implied = False
    _doubt_ends(sheet, "\n".join(gaps))


def _budget(spellings: list[str]) -> int | None:
    budgets = {k.strip(" \t\"'").removesuffix(".").removesuffix(".0") for k in spellings}
    if len(budgets) > 1 or not all(re.fullmatch("[0-9]{1,4000}", k) for k in budgets):
        given = " and ".join(map(quote, sorted(budgets)[:8]))
        raise GridError(f"k is {given}; it must be one whole number")
    return int(budgets.pop()) if budgets else None


def _own_scope(text: str) -> str:
    """Remove comments, strings, and the brackets and indented blocks that do not hold the list."""
    kept: list[str] = []
    opened: list[int] = []  # Where each open bracket is in `kept`. None of them holds a list yet.
    for token in re.finditer(_CODE, text):
        kind, piece = token.lastgroup, token[0]
        if kind == "open":
            opened.append(len(kept))
        elif kind == "close" and opened:
            del kept[opened.pop() :]
        elif kind in ("key", "string", "comment"):
            piece = "k" if kind == "key" else piece if piece.strip("\"'").isdigit() else " "
        elif LIST in piece:
            opened.clear()
        kept.append(piece)
    return re.sub(_INDENTED_BLOCK, lambda block: block[0] * (LIST in block[0]), "".join(kept))


def _doubt_ends(sheet: Sheet, text: str) -> None:
    for end, names in END_NAMES.items():
        if re.search(f"{_WORD_START}(?i:(?:{names}){END_SUFFIX}{_POSITION})|{_BARE_PAIR}", text):
            doubt = f"the {end} beside the map could be (x, y) or (row, column)"
            sheet.doubt_end(end, doubt)
