"""A suite's results, and how they are summed up and printed."""

import statistics
from collections.abc import Collection
from dataclasses import dataclass, field

Cell = float | str  # a measurement, or why there is none
Rows = dict[str, dict[str, Cell]]


class Ratio(float):
    """A cell that is printed with a multiplication sign."""


@dataclass
class Table:
    title: str
    corner: str
    note: str = ""
    rows: Rows = field(default_factory=dict)
    summary: Rows = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows.values() for column in row))

    def put(self, row: str, column: str, cell: Cell) -> None:
        self.rows.setdefault(row, {})[column] = cell

    def ratios(self, column: str) -> dict[str, Ratio]:
        cells = {name: row.get(column) for name, row in self.rows.items()}
        return {name: cell for name, cell in cells.items() if isinstance(cell, Ratio)}

    def summarise(self, with_mean: bool = False, is_slowdown: bool = False) -> "Table":
        """Add each column's typical and worst ratio. A low one is bad, unless it is a slowdown."""
        worse = max if is_slowdown else min
        for column in self.columns:
            if ratios := self.ratios(column):
                worst = worse(ratios, key=ratios.__getitem__)
                cells: dict[str, Cell] = {"typical": typical(ratios.values(), is_slowdown)}
                if with_mean:
                    cells["geometric mean"] = Ratio(statistics.geometric_mean(ratios.values()))
                cells |= {"worst": ratios[worst], "worst on": worst}
                for name, cell in cells.items():
                    self.summary.setdefault(f"**{name}**", {})[column] = cell
        return self

    def markdown(self) -> str:
        columns = self.columns
        lines = [[self.corner, *columns], ["---", *["---:"] * len(columns)]]
        for name, row in (self.rows | self.summary).items():
            lines.append([name, *(show(row.get(column, "")) for column in columns)])
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"### {self.title}\n\n{body}\n\n{self.note}".rstrip()


def typical(ratios: Collection[float], is_slowdown: bool = False) -> Ratio:
    """The worse of the geometric mean and the median, so that one good map cannot flatter it."""
    worse = max if is_slowdown else min
    return Ratio(worse(statistics.geometric_mean(ratios), statistics.median(ratios)))


def show(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    digits = f"{cell:.0f}" if cell >= 100 else f"{cell:#.3g}".rstrip(".")
    return digits + "\N{MULTIPLICATION SIGN}" * isinstance(cell, Ratio)
