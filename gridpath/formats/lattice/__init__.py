"""Maps in which a cell is drawn with many pixels or characters. Both are called pixels here.

"Ink" is the pixels that read as walls, "paper" is the rest, and a lattice is the set of rows and
columns that cuts them into cells. `margins` finds the drawing, `periods` measures the spacing of
its edges, `search` finds the lattice that fits them, and `sampling` keeps one pixel of each cell.
"""
