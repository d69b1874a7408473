"""A* whose nodes are *pages*. A page holds the prices of one square tile at one count of walls.

A price is a path's cost as a whole number. The pages with the same count of walls form a *layer*.

Assumes: a 2-D map, moves to the four or eight cells around, and a positive price for every step.
Right because: a page only ever holds prices of real paths within its count of walls. Whatever
lowers a price queues the page, under the least estimate of a whole path through what was lowered.
So when no queued page can beat the best arrival, nothing can. The order affects only the speed.
Costs: a few hundred instructions a page, and memory only for the pages that the search comes to.

Neighbouring tiles share a row or a column, so each move and its corner cells lie within one tile.

`pages` holds the state and finds a page. `describe` loads a tile's cells into vectors, `sweeps`
relaxes the moves within a page, and `layers` those that break walls. `search` takes the pages in
the order that `estimates` gives. `paths` and `fields` read the answers back.
"""
