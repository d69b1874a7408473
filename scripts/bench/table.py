"""A suite's results, and how they are summed up and printed."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

Cell = float | str  # a measurement, or why there is none


class Ratio(float):
    """A cell that is printed as so many times."""


@dataclass
class Table:
    title: str
    corner: str = "Family"
    rows: dict[str, dict[str, Cell]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows.values() for column in row))

    def markdown(self) -> str:
        columns = self.columns
        lines = [[self.corner, *columns], ["---", *["---:"] * len(columns)]]
        for name, row in self.rows.items():
            lines.append([name, *(show(row.get(column, "")) for column in columns)])
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return "\n\n".join([f"### {self.title}", body, *self.notes])

    def compare(self, theirs: str, ours: str, heading: str = "speed-up") -> None:
        """Add a column of ratios between two of milliseconds, and a note that sums it up."""
        times = []
        for row in self.rows.values():
            their_ms, our_ms = row[theirs], row[ours]
            if not isinstance(their_ms, str) and not isinstance(our_ms, str):
                row[heading] = Ratio(their_ms / our_ms)
                times.append((their_ms, our_ms))
        if times:
            typical, mean, worst = (show(Ratio(ratio)) for ratio in summarise(times))
            rivals = f"{ours.removesuffix(' ms')} against {theirs.removesuffix(' ms')}"
            self.notes.append(
                f"{rivals}, on {len(times)} maps: "
                f"typical {typical}, geometric mean {mean}, worst {worst}."
            )


def summarise(times: Sequence[tuple[float, float]]) -> tuple[float, float, float]:
    """From pairs of their ms and ours, return the typical, geometric mean and worst speed-up.

    Typical is the lower of that mean and the median, so that one family cannot carry it. Worst
    passes over the maps that we end within a millisecond.
    """
    ratios = [theirs / ours for theirs, ours in times]
    mean = statistics.geometric_mean(ratios)
    typical = min(mean, statistics.median(ratios))
    worst = min((theirs / ours for theirs, ours in times if ours > 1), default=typical)
    return typical, mean, worst


def show(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    digits = f"{cell:.0f}" if cell >= 100 else f"{cell:#.3g}".rstrip(".")
    return digits + "\N{MULTIPLICATION SIGN}" * isinstance(cell, Ratio)
