"""Baekjoon 14442 with the commonest mistake, for `gridpath stress` to catch.

It marks a cell visited once, whatever the walls broken on the way there.
"""

from collections import deque

rows, columns, k = map(int, input().split())
grid = [input() for _ in range(rows)]
queue, visited = deque([(0, 0, 0, 1)]), {(0, 0)}
answer = -1
while queue:
    row, column, broken, length = queue.popleft()
    if (row, column) == (rows - 1, columns - 1):
        answer = length
        break
    for r, c in ((row + 1, column), (row, column + 1), (row - 1, column), (row, column - 1)):
        is_new = 0 <= r < rows and 0 <= c < columns and (r, c) not in visited
        if is_new and broken + int(grid[r][c]) <= k:
            visited.add((r, c))
            queue.append((r, c, broken + int(grid[r][c]), length + 1))
print(answer)
