"""The judges' problems, with each one's input, answer and limits.

`text` reads and writes a `Case`, `rules` answers it, and `cases` keeps it within the limits. This
table imports none of them, because `--help` lists it.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Judge(NamedTuple):
    title: str
    header: str
    """The names of the numbers above the rows. N or H counts rows, M or W counts columns, n counts
    both, and K is the budget. For LeetCode these are the names of the arguments."""
    measure: Literal["length", "steps", "walls", "found"]
    """Which attribute of the best path is the answer."""
    max_side: int
    k_range: Callable[[int, int], tuple[int, int]] | None = None
    """Returns the least and greatest budget for a number of rows and of columns. It is None if
    the problem has no budget, and asks for the fewest walls."""
    rule: Literal["walls", "daylight", "knight"] = "walls"
    method: str = ""
    """The name of the method in LeetCode's `class Solution`."""
    wall: int = 1
    separator: str = ""
    kept: int = 0
    """How much of the input's K must be left at the end, and so is no part of the budget."""
    cells: tuple[int, int] = 1, 10**6
    has_open_ends: bool = True

    @property
    def is_square(self) -> bool:
        return self.header == "n"

    @property
    def k_name(self) -> str:
        return self.header.split()[-1] if self.method else "K"


JUDGES = {
    "14442": Judge("Baekjoon 14442", "N M K", "length", 1000, lambda *_: (1, 10)),
    "2206": Judge("Baekjoon 2206", "N M", "length", 1000, lambda *_: (1, 1)),
    "1261": Judge("Baekjoon 1261", "M N", "walls", 100),
    "2665": Judge("Baekjoon 2665", "n", "walls", 50, wall=0),
    "16933": Judge("Baekjoon 16933", "N M K", "length", 1000, lambda *_: (1, 10), "daylight"),
    "1600": Judge(
        "Baekjoon 1600", "K\nW H", "steps", 200, lambda *_: (0, 30), "knight", separator=" "
    ),
    "1293": Judge(
        "LeetCode 1293", "grid k", "steps", 40, lambda m, n: (1, m * n), method="shortestPath"
    ),
    "2290": Judge(
        "LeetCode 2290", "grid", "walls", 10**5, method="minimumObstacles", cells=(2, 10**5)
    ),
    "3286": Judge(
        "LeetCode 3286",
        "grid health",
        "found",
        50,
        lambda m, n: (0, m + n - 1),
        method="findSafeWalk",
        kept=1,
        cells=(2, 2500),
        has_open_ends=False,
    ),
}
