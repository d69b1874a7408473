"""How many walls are worth breaking? One search prices every budget."""

import gridpath

WAREHOUSE = """\
S.........#...
#########.#.#.
..........#.#.
.##########.#.
............#.
#############.
..............
.#############
.......G......
"""
STEPS_PER_WALL = 20  # breaking a wall takes as long as this many steps

grid = gridpath.parse(WAREHOUSE)
options = gridpath.tradeoff(grid)
for walls, length in options:
    print(f"K={walls}: {length} cells")

k, _ = min(options, key=lambda option: option[1] + STEPS_PER_WALL * option[0])
result = gridpath.solve(grid, k)
print(f"best is K={k}, breaking {result.broken.tolist()}")
