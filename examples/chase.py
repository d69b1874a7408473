"""Monsters chase a player. Each may smash its own number of walls, and one search serves all."""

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
places = {"rat": (0, 0), "orc": (4, 0), "troll": (2, 0)}
strength = {"rat": 0, "orc": 1, "troll": 3}  # walls that each can still smash

turn = 0
while places:
    player = ESCAPE[min(turn, len(ESCAPE) - 1)]
    turn += 1
    field = gridpath.distance_field(grid, k=max(strength.values()), goal=player)
    # Everyone plans before anyone moves, since an edit ends the field.
    plans = {name: field.path_from(place, k=strength[name]) for name, place in places.items()}
    for name, plan in plans.items():
        row, column = plan.path[min(1, plan.steps)].tolist()
        places[name] = step = row, column
        if grid.walls[step]:
            grid.edit([step], wall=False)
            strength[name] -= 1
            print(f"turn {turn}: the {name} smashes the wall at {step}")
        if step == player:
            print(f"turn {turn}: the {name} reaches the player")
            del places[name]
