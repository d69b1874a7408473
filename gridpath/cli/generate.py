import re
import sys

import click

from gridpath.cli import options
from gridpath.errors import GridError, quote


@click.command("generate")
@click.argument("family", shell_complete=options.names_in("generate", "FAMILIES"))
@click.option(
    "--size", default="20", metavar="RxC", show_default=True, help="Rows x columns; N is NxN."
)
@click.option("--seed", default=1, metavar="S", show_default=True, help="Any integer from 0 up.")
@click.option("-k", "--k", default=10, metavar="K", show_default=True, help="The header's budget.")
@click.option("--density", type=float, metavar="D", help="For random: from 0 to 1.  [default: 0.3]")
def command(family: str, size: str, seed: int, k: int, density: float | None) -> None:
    """Print a map in the N M K format.

    Its first and last corner are open. A seed gives the same map in every release.

    \b
    Families:
      open        no walls
      random      each cell is a wall with the chance --density
      random20    the same at 20%; also random35, random40 and random50
      maze        a perfect maze with long corridors
      serpentine  a wall on every other row, open at alternating ends
      switchback  the same with about 25 walls
      rooms       square rooms, some joined by doors
      caves       thick irregular walls
      shielded    30% walls, and a wall K-2 thick around the goal
      sealed      20% walls, and a wall K+1 thick: no path, if it fits the map

    \b
    Example:
      gridpath generate maze --size 41x81 --seed 7 --k 3 | gridpath solve
    """
    from gridpath.generate import contest_text, generate

    walls = generate(family, _shape(size), seed, k, density)
    for part in contest_text(walls, k):
        sys.stdout.buffer.write(part)


def _shape(size: str) -> tuple[int, int]:
    sides = re.fullmatch(r"(\d{1,100})(?:[xX\N{MULTIPLICATION SIGN}](\d{1,100}))?", size.strip())
    if not sides:
        raise GridError(f"--size {quote(size)} must be rows x columns, such as 30x40, or one side")
    return int(sides[1]), int(sides[2] or sides[1])
