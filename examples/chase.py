"""Monsters chase a player. Each may smash its own number of walls, and one search serves all."""

import numpy as np

import gridpath

DUNGEON = """\
.....#.......
.###.#.#####.
.#...#.#...#.
.#.###.#.#.#.
.#.......#...
"""
ESCAPE = [(2, 8), (2, 9), (2, 10), (3, 10), (4, 10)]  # the player's run, which ends in a rest

grid = gridpath.parse(DUNGEON)
names = np.array(["rat", "orc", "troll"])
places = np.array([(0, 0), (4, 0), (2, 0)])
strength = np.array([0, 1, 3])  # walls that each can still smash

# A giant covers 2x2 cells, so a corridor takes much of its strength. How near could it get?
raid = gridpath.solve(grid, k=4, goal=ESCAPE[0], size=2, closest=True)
print("a giant would", "stop short at" if raid.partial else "reach", tuple(raid.path[-1].tolist()))

for frame in range(1, 100):
    player = ESCAPE[min(frame, len(ESCAPE)) - 1]
    field = gridpath.distance_field(grid, k=strength.max(), goal=player)
    places = field.step(places, k=strength, avoid=True)  # no two end on one cell

    smashes = grid.walls[tuple(places.T)]
    for name, place in zip(names[smashes], places[smashes].tolist(), strict=True):
        print(f"frame {frame}: the {name} smashes the wall at {tuple(place)}")
    grid.edit(places[smashes], wall=False)
    strength -= smashes

    chases = (places != player).any(1)
    for name in names[~chases]:
        print(f"frame {frame}: the {name} reaches the player")
    names, places, strength = names[chases], places[chases], strength[chases]
    if not chases.any():
        break
