"""Read the answers from the pages. No tape is needed: a cell's price names the cell before it."""

from gridpath.jit import helper
from gridpath.kernels.protocol import EXHAUSTED
from gridpath.kernels.routes import write_cell
from gridpath.kernels.tiles.pages import TileState, start_of

# Two bits for each move, the straight ones first: 1 more than the rows and columns that it goes.
DOWNS, RIGHTS = 0b00_00_10_10_01_00_01_10, 0b00_10_00_10_00_01_10_01


def trace(state: TileState) -> int:
    """Write the path of the best arrival."""
    return EXHAUSTED if walk_back(state) else 0


@helper
def walk_back(state: TileState) -> bool:
    """Write cells from the arrival back to a start, or until `path` is full. False is a failure.

    The arrival has the fewest walls for its price. So has every part of its path, which therefore
    lies in the pages of exactly its counts of walls.
    """
    side, step = len(state.lanes), len(state.lanes) - 1
    price, cell, move, tries = state.price, state.goal, 0, 0
    row, column = divmod(cell - state.origin, state.stride)
    tile, down, right = row // step * state.across + column // step, row % step, column % step
    walls = state.walls - state.tolls[cell]
    write_cell(state, row, column, walls < state.walls)
    while price and state.path_at:
        at = start_of(state, state.table[tile * state.layers + walls]) + down * side + right
        # Going straight on is tried first, and diagonals last, so that a path does not swerve.
        for attempt in range(8 if state.has_diagonals else 4):
            way = attempt ^ move if attempt < 4 else attempt
            rise, run = (DOWNS >> 2 * way & 3) - 1, (RIGHTS >> 2 * way & 3) - 1
            if 0 <= down - rise < side and 0 <= right - run < side:
                before = state.pages[at - rise * side - run]
                weight = weight_of(state, cell, rise, run) if before < price else -1
                paid = weight * (state.straight if way < 4 else state.diagonal)
                if weight >= 0 and before + paid + (state.weights is not None) == price:
                    price, move, tries = before, way & 3, 0
                    row, column, down, right = row - rise, column - run, down - rise, right - run
                    cell -= rise * state.stride + run
                    walls -= state.tolls[cell]
                    write_cell(state, row, column, state.tolls[cell] > 0)
                    break
        else:  # the cell is on a border, so go round the tiles that share it
            on_row = down == step or (down == 0 and row > 0)
            on_column = right == step or (right == 0 and column > 0)
            if on_row and not (on_column and tries & 1):
                tile, down = tile + (state.across if down else -state.across), step - down
            elif on_column:
                tile, right = tile + (1 if right else -1), step - right
            tries += 1
            if tries == 4:
                return False
    return True


@helper
def weight_of(state: TileState, cell: int, rise: int, run: int) -> int:
    """Of the move that ended at this cell, or -1 if its corners forbid it."""
    if state.free_sides and rise and run:
        free = (state.tolls[cell - rise * state.stride] == 0) + (state.tolls[cell - run] == 0)
        if free < state.free_sides:
            return -1
    if state.weights is None:
        return 1
    return state.weights[cell - (rise * state.stride + run) * state.pays_left]
