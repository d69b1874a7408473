"""Find which of a sheet's letters mark its starts and its goals."""

import numpy as np

from gridpath.errors import quote
from gridpath.formats.legend import Legend
from gridpath.formats.options import Options

MARKERS = {"S": "EGF", "A": "B"}  # Each letter for a start, and those for its goals.


def markers_in(legend: Legend, options: Options) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the usual symbols for starts, and those for goals, that this map holds."""
    if legend.sheet.walls is not None:  # The format gives its letters their own meanings.
        return (), ()
    free = [s for s in legend.symbols if len(s) == 1 and s.isalpha() and s not in options.symbols]
    if not options.wall and set("".join(free).upper()) - set("SEGFABXO"):
        return (), ()  # Some other letter is unknown, and will be refused.
    for start, goals in MARKERS.items():
        found = [tuple(s for s in free if s.upper() in letters) for letters in (start, goals)]
        if any(found) and _are_markers(legend, options, start, *found):
            return found[0], found[1]
    return (), ()


def _are_markers(
    legend: Legend, options: Options, letter: str, starts: tuple[str, ...], goals: tuple[str, ...]
) -> bool:
    """Return whether these letters mark the ends, rather than being terrain or a typo."""
    sheet = legend.sheet
    marked = {end: symbols[0] for end, symbols in (("start", starts), ("goal", goals)) if symbols}
    counts = [legend.count(legend.among(symbols)) for symbols in (starts, goals)]
    if not (options.wall and max(counts) > 1):
        if len({symbol.upper() for symbol in goals}) > 1 and not options.goal:
            doubt = f"and {quote(goals[0])} could each be the goal; give --goal"
            legend.refuse(legend.among(goals[1:]), doubt)
        if (starts or options.start) and (goals or options.goal):
            return True
        if letter == "S" and np.isnan(legend.numbers).all():  # Among digits it may be a typo.
            [(end, symbol)] = marked.items()
            sheet.notes.append(f"only the {end} is marked, by {quote(symbol)}")
            return True
    # Many cells of a single letter are terrain, such as G for grass. Anything else is in doubt.
    if len(marked) == 2 or max(counts) == 1:
        for end, symbol in marked.items():
            sheet.doubt_end(end, f"{quote(symbol)} could be terrain or could mark the {end}")
    return False
