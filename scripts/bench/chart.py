"""Draw a table of milliseconds as a dot chart with a row for each family."""

from pathlib import Path

from bench.table import Table

# Okabe and Ito's colours, and a shape each, so that no reader needs the colour.
SERIES = {
    "gridpath": ("#0072B2", "o", "full"),
    "gridpath with path": ("#0072B2", "o", "none"),
    "tuned C++": ("#D55E00", "s", "full"),
    "textbook C++": ("#E69F00", "D", "full"),
    "SciPy": ("#009E73", "^", "full"),
    "Python BFS": ("#000000", "x", "full"),
}
LEGEND = {"SciPy": "SciPy, graph already built"}
STAGGER = 0.1  # of a row, so that equal times do not hide each other


def draw(table: Table, file: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    families = sorted(table.rows, key=lambda family: float(table.rows[family]["gridpath"]))
    figure = Figure(figsize=(8, 5.2), layout="constrained")
    axes = figure.subplots()
    for number, (name, (colour, marker, fill)) in enumerate(SERIES.items()):
        shift = (number - (len(SERIES) - 1) / 2) * STAGGER
        cells = enumerate(table.rows[family][name] for family in families)
        points = [(ms, row + shift) for row, ms in cells if not isinstance(ms, str)]
        if points:
            x, y = zip(*points, strict=True)
            axes.plot(x, y, marker, color=colour, fillstyle=fill, label=LEGEND.get(name, name))
    for row in range(0, len(families), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#F2F2F2", zorder=0)

    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("milliseconds, log scale (left is faster)")
    axes.set_yticks(range(len(families)), families)
    axes.set_ylim(len(families) - 0.5, -0.5)
    axes.set_title(table.title.removesuffix(" (ms)"), loc="left")
    axes.grid(axis="x", color="#CCCCCC", linewidth=0.6)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(axis="x", which="minor", labelbottom=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    # Text stays text, and nothing is dated or random, so the file is small and diffs well.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "gridpath"}):
        figure.savefig(file, dpi=110, metadata={"Date": None})
