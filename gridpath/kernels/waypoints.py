"""Pull a path tight ("string pulling"): keep only the cells at which a walker must turn.

It assumes a 2-D path of single steps, and that the agent can stand on each cell of it. A leg is a
straight line between the centres of two of those cells, and `is_legal` says which are allowed.

From the last waypoint it looks for a far cell that a leg can reach. It then drops waypoints from
the end for as long as the one before reaches that cell too. So each waypoint was last tested
between its final neighbours, and none can be dropped.

The cells that it tries lie ever further apart, so each waypoint takes a logarithmic number of
tests. A test takes time for the leg's length times the agent's width.
"""

from gridpath.jit import Buffer, FloatBuffer, Record, helper
from gridpath.kernels.protocol import EXHAUSTED, PAUSED, SOLID, contains

COST_TOLERANCE = 1 + 5e-10  # Rounding must not rule out a leg that costs the same as its stretch.


class WaypointState(Record):
    tolls: Buffer  # for each cell: 0 if it is open, a wall's hardness, or SOLID
    work: int
    stop: int  # the `work` at which to pause
    # In `tolls`, which has a border, a cell's index is `origin + row * stride + column`.
    stride: int
    origin: int
    broken: Buffer  # the indices of the walls that the path breaks: ascending, and never empty

    body: Buffer  # for each row that the agent covers: its offset, first column and last column
    radius: FloatBuffer  # one float; a round agent has this, and a body of one cell
    reach: int  # the radius, rounded up

    # The costs and edges have no border, so there a cell's index is `row * columns + column`.
    columns: int
    costs32: FloatBuffer  # the map's costs if they are float32, and otherwise empty
    costs64: FloatBuffer  # the same for float64
    # What each move spends from each cell. It is empty if the map has no array for that move.
    north: Buffer
    south: Buffer
    west: Buffer
    east: Buffer
    northwest: Buffer
    northeast: Buffer
    southwest: Buffer
    southeast: Buffer
    has_diagonals: int

    path: Buffer  # a row and a column for each cell
    steps: Buffer  # the `step_key` of each step, ascending; empty if the map has no edges
    step_costs: FloatBuffer  # a float for each step, in order; empty if the map has no costs
    kept: Buffer  # the answer: the first `count` items are the waypoints' places in the path
    count: int

    # The leg that is being tested: where it starts, and how far it goes down and to the right.
    leg_row: int
    leg_column: int
    leg_down: int
    leg_right: int


@helper
def step_key(cell: int, down: int, right: int) -> int:
    """Return a number that stands for one move from one cell."""
    return 9 * cell + 3 * down + right


@helper
def edges_of(state: WaypointState, down: int, right: int) -> Buffer:
    if down < 0:
        return state.northwest if right < 0 else state.northeast if right else state.north
    if down:
        return state.southwest if right < 0 else state.southeast if right else state.south
    return state.west if right < 0 else state.east


@helper
def edge_at(state: WaypointState, row: int, column: int, down: int, right: int) -> int:
    edges = edges_of(state, down, right)
    return edges[row * state.columns + column] if len(edges) else 0


@helper
def is_paid_for(state: WaypointState, row: int, column: int, down: int, right: int) -> bool:
    """Return whether a move spends nothing on edges, or is a step that the path takes anyway."""
    spent = edge_at(state, row, column, down, right)
    if down and right and not len(edges_of(state, down, right)):
        # A diagonal without an array spends what the cheaper way round its corner would.
        spent = min(
            edge_at(state, row, column, down, 0) + edge_at(state, row + down, column, 0, right),
            edge_at(state, row, column, 0, right) + edge_at(state, row, column + right, down, 0),
        )
    cell = state.origin + row * state.stride + column
    return spent == 0 or contains(state.steps, step_key(cell, down, right))


@helper
def is_obstacle(state: WaypointState, cell: int) -> bool:
    toll = state.tolls[cell]
    return toll != 0 and (toll == SOLID or not contains(state.broken, cell))


@helper
def is_too_near(state: WaypointState, row: int, column: int) -> bool:
    """Return whether a corner of this cell lies beside the leg, and nearer than the radius.

    Only corners matter. The agent fits at both ends of the leg, and elsewhere a line that misses a
    square comes nearest to it at a corner.
    """
    squared_length = state.leg_down * state.leg_down + state.leg_right * state.leg_right
    radius = state.radius[0]
    for corner in range(4):
        y = row - state.leg_row + (corner >> 1) - 0.5
        x = column - state.leg_column + (corner & 1) - 0.5
        along = y * state.leg_down + x * state.leg_right
        aside = y * state.leg_right - x * state.leg_down  # the distance times the leg's length
        if 0 < along < squared_length and aside * aside < radius * radius * squared_length:
            return True
    return False


@helper
def keeps_radius(state: WaypointState, row: int, column: int, down: int, right: int) -> bool:
    """Return whether the leg keeps its distance from the obstacles within reach of a cell.

    After a move, only the row or column that came into reach is looked at.
    """
    reach = state.reach
    for i in range(1 if down else 2 * reach + 1):
        near_row = row + (down * reach if down else i - reach)
        for j in range(1 if right else 2 * reach + 1):
            near_column = column + (right * reach if right else j - reach)
            cell = state.origin + near_row * state.stride + near_column
            if is_obstacle(state, cell) and is_too_near(state, near_row, near_column):
                return False
    return True


@helper
def may_cross(state: WaypointState, row: int, column: int, down: int, right: int) -> bool:
    """Return whether the leg may leave this cell by one of its four sides."""
    state.work += 1
    entered = state.origin + (row + down) * state.stride + column + right
    # Only the body's front is new. A body is symmetric, so its rows also describe its columns.
    along = state.stride if down else 1
    across = 1 if down else state.stride
    front = 2 if down + right > 0 else 1
    for run in range(len(state.body) // 3):
        offset = state.body[3 * run] * across + state.body[3 * run + front] * along
        if is_obstacle(state, entered + offset):
            return False
    if state.reach and not keeps_radius(state, row + down, column + right, down, right):
        return False
    return is_paid_for(state, row, column, down, right)


@helper
def may_pass_corner(state: WaypointState, row: int, column: int, down: int, right: int) -> bool:
    """Return whether the leg may leave this cell by a corner. Both ways round must be allowed."""
    return (
        may_cross(state, row, column, 0, right)
        and may_cross(state, row, column, down, 0)
        and may_cross(state, row, column + right, down, 0)
        and is_paid_for(state, row + down, column, 0, right)
        and (state.has_diagonals == 0 or is_paid_for(state, row, column, down, right))
    )


@helper
def cost_at(state: WaypointState, row: int, column: int) -> float:
    if len(state.costs32):
        return state.costs32[row * state.columns + column]
    return state.costs64[row * state.columns + column] if len(state.costs64) else 0.0


@helper
def walk_leg(state: WaypointState) -> float:
    """Return the leg's mean cost for a unit of length, or -1 if something is in its way."""
    row, column = state.leg_row, state.leg_column
    down = 1 if state.leg_down > 0 else -1
    right = 1 if state.leg_right > 0 else -1
    # Time is scaled so that the leg crosses each border between cells at a whole number.
    time_a_row = 2 * max(1, abs(state.leg_right))
    time_a_column = 2 * max(1, abs(state.leg_down))
    end = time_a_row * time_a_column // 2
    next_row = time_a_row // 2 if state.leg_down else end
    next_column = time_a_column // 2 if state.leg_right else end
    now = 0
    mean = 0.0
    while True:
        leaves = min(next_row, next_column, end)
        mean += cost_at(state, row, column) * ((leaves - now) / end)
        now = leaves
        if now == end:
            return mean
        rows = down if now == next_row else 0
        columns = right if now == next_column else 0
        if rows and columns:
            if not may_pass_corner(state, row, column, rows, columns):
                return -1.0
        elif not may_cross(state, row, column, rows, columns):
            return -1.0
        row += rows
        column += columns
        next_row += abs(rows) * time_a_row
        next_column += abs(columns) * time_a_column


@helper
def is_legal(state: WaypointState, first: int, last: int) -> bool:
    """Return whether a leg may replace the stretch between two places in the path."""
    state.leg_row = state.path[2 * first]
    state.leg_column = state.path[2 * first + 1]
    state.leg_down = state.path[2 * last] - state.leg_row
    state.leg_right = state.path[2 * last + 1] - state.leg_column
    mean = walk_leg(state)
    if mean < 0 or not keeps_radius(state, state.leg_row, state.leg_column, 0, 0):
        return False
    if mean == 0:
        return True
    # A difference of running totals would be quicker, but one dear cell would swamp its digits.
    state.work += last - first
    affordable = 0.0  # how long the leg could be, for what the stretch costs
    for step in range(first, last):
        affordable += state.step_costs[step] / mean
    affordable *= COST_TOLERANCE
    squared_length = state.leg_down * state.leg_down + state.leg_right * state.leg_right
    return squared_length <= affordable * affordable


@helper
def far_reach(state: WaypointState, first: int, last: int) -> int:
    """Return a far place in the path that one leg reaches from `first`."""
    best = probe = first + 1
    missed = last + 1  # the first place after `best` that was tried in vain
    # A miss does not end the search, since the path may come back into view. But misses may take
    # only so much work, or a path with many turns would take quadratic time.
    give_up = state.work + 256
    while probe < last and state.work < give_up:
        probe = min(last, probe + 1 + (probe - first) // 16 + (probe - best) // 2)
        if is_legal(state, first, probe):
            best = probe
            missed = last + 1
            give_up = state.work + 256 + 32 * (best - first)
        else:
            missed = min(missed, probe)
    while missed - best > 1:
        probe = (best + missed) // 2
        if is_legal(state, first, probe):
            best = probe
        else:
            missed = probe
    return best


def tighten(state: WaypointState) -> int:
    kept = state.kept
    last = len(kept) - 1
    if not state.count:
        kept[0] = 0
        state.count = 1
    while kept[state.count - 1] < last:
        if state.work >= state.stop:
            return PAUSED
        reached = far_reach(state, kept[state.count - 1], last)
        while state.count > 1 and is_legal(state, kept[state.count - 2], reached):
            state.count -= 1
        kept[state.count] = reached
        state.count += 1
    return EXHAUSTED
