"""Decide which of a sheet's symbols and numbers are walls, solid cells and ends."""

import numpy as np

from gridpath.errors import quote
from gridpath.formats.legend import OPEN, Legend, Mask
from gridpath.formats.markers import markers_in
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import UNDECODED
from gridpath.model.arrays import MAX_HARDNESS

_MOST_SYMBOLS = 5  # Text with spaces, no known wall and more unknown symbols than this is prose.


@np.errstate(over="ignore")
def kinds_of(sheet: Sheet, options: Options) -> tuple[Mask, Mask, Mask]:
    """Return the blocked cells, the solid cells and the ends, without adding notes to the sheet."""
    legend, count = Legend(sheet), len(sheet.notes)
    walls, solid, ends = kinds_in(legend, options, markers_in(legend, options))
    del sheet.notes[count:]
    return legend.spread(walls | solid), legend.spread(solid), legend.spread(ends)


def kinds_in(
    legend: Legend, options: Options, markers: tuple[tuple[str, ...], ...]
) -> tuple[Mask, Mask, Mask]:
    undecoded = np.array([UNDECODED in symbol for symbol in legend.symbols], bool)
    legend.refuse(undecoded, "stands for a byte that is not UTF-8; save the file as UTF-8")
    ends = legend.among(markers[0] + markers[1] + options.start.symbols + options.goal.symbols)
    solid = legend.among(options.solid)
    if legend.sheet.solid is not None:
        solid = solid | legend.sheet.solid
    named = ends | solid
    walls = _walls(legend, options, named)
    if named.any():
        walls, solid = walls & ~named, solid & ~ends
    return walls, solid, ends


def _walls(legend: Legend, options: Options, named: Mask) -> Mask:
    numbers = legend.numbers
    if options.wall:
        walls = legend.among(options.wall)
    elif legend.sheet.walls is not None and not options.takes_any_number:
        walls = legend.sheet.walls
    else:
        drawn_walls = legend.among(legend.blocks + legend.lines)
        if legend.symbols or numbers.dtype.kind == "f":
            drawn = drawn_walls | legend.among((*OPEN, ""))
            unknown = np.isnan(numbers) & ~drawn & ~named
            if unknown.any():
                legend.refuse(unknown, f"is not a known symbol{_remedy(legend, options, unknown)}")
        walls = _numbered_walls(legend, options, named)
        if legend.symbols:
            _refuse_mixtures(legend, options, named)
            walls = walls | drawn_walls
    return ~walls if options.invert else walls


def _remedy(legend: Legend, options: Options, unknown: Mask) -> str:
    """Return advice on the option that gives unknown symbols a meaning, if one would help."""
    if not legend.symbols or {symbol.lower() for symbol in legend.listed(unknown)} == {"nan"}:
        return f"; if it marks no data, give --solid {(legend.listed(unknown) or ['nan'])[0]}"
    is_language = " " in legend.symbols and unknown.sum() > _MOST_SYMBOLS
    if is_language and not legend.among(legend.blocks + legend.lines).any():
        return f", and with {unknown.sum()} such symbols this looks like no map"
    if options.threshold is not None or options.values == "hardness":  # These exclude `--wall`.
        return "; if it can never be entered, name it with --solid"
    return "; name the walls with --wall"


def _numbered_walls(legend: Legend, options: Options, named: Mask) -> Mask:
    numbers = legend.numbers
    walls: Mask
    if options.threshold is not None:
        walls = numbers > options.threshold
    elif options.values == "cost":
        walls = np.zeros(numbers.shape, bool)
    elif options.values == "hardness":
        walls = numbers > 0
        wrong = (numbers < 0) | (numbers > MAX_HARDNESS) | (numbers > np.floor(numbers * 1.0))
        legend.refuse(wrong & ~named, f"is not a hardness: a whole number up to {MAX_HARDNESS}")
    else:
        walls = numbers == 1
        if numbers.dtype.kind not in "bu" or numbers.max() > 1:
            wrong = ((numbers < 0) | (numbers > 0)) & ~walls & ~named
            legend.refuse(wrong, "is not 0 or 1; give --wall, --threshold or --values")
    return walls


def _refuse_mixtures(legend: Legend, options: Options, named: Mask) -> None:
    """Refuse two ways of writing walls or open cells: one is a typo, or means something else."""
    groups = legend.blocks, legend.lines, OPEN
    blocks, lines, spaces = (legend.among(group) & ~named for group in groups)
    is_number = ~np.isnan(legend.numbers) & ~named
    zeros = is_number & (legend.numbers == 0)
    others = is_number & ~zeros & (not options.takes_any_number)
    pairs = [(lines, is_number), (blocks, others), (spaces, zeros)]
    if not (spaces | zeros | legend.among([""])).any():
        pairs.append((lines, blocks))  # With no other open symbol, `-` may be the floor.
    for first, second in pairs:
        if first.any() and second.any():
            rare, usual = sorted((first, second), key=legend.count)
            among = quote(legend.listed(usual)[0])
            legend.refuse(rare, f"stands among {among}; name the walls with --wall")
    if "" in legend.symbols and is_number.any() and not legend.among(options.symbols).all():
        blank = legend.among([""]) & ~named
        if options.values == "cost":
            legend.refuse(blank, "is an empty cell, which has no cost")
        elif (options.threshold is not None or zeros.any()) and options.frame != "keep":
            remedy = "give --solid '' if it has no data, or --frame keep if it is open"
            legend.refuse(blank, f"is an empty cell, which has no number; {remedy}")
