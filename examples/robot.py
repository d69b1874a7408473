"""A round robot plans across a ROS map, in metres. It keeps clear of walls and unknown space.

To use your own map, change its name and the constants below.
"""

from pathlib import Path

import numpy as np

import gridpath

DOCK, DESK = (-0.28, 3.02), (6.22, 3.02)  # (x, y) in the map's frame
RADIUS = 0.3

office = gridpath.load(Path(__file__).with_name("office.yaml"), unknown="solid")
route = gridpath.solve(
    office,
    start=office.to_cell(DOCK),
    goal=office.to_cell(DESK),
    moves="octile",
    radius=RADIUS / office.resolution,
)
if not route:
    raise SystemExit("the robot does not fit through")

waypoints = gridpath.waypoints(office, route)
poses = office.to_world(waypoints)
for x, y in poses:
    print(f"drive to ({x:.3f}, {y:.3f})")
driven = np.hypot(*np.diff(poses, axis=0).T).sum()
print(f"{driven:.1f} m, against {route.cost * office.resolution:.1f} m from cell to cell")
gridpath.draw(office, route, waypoints).save("route.png")
