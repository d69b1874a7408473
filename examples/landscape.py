"""Make up a landscape of 9.6 by 6 km, and write it as three GeoTIFFs for docs/terrain.md.

`heights.tif` is in metres, `rivers.tif` is 1 on a river, and `land.tif` is what a metre of route
costs, with no data on a lake. Writing them needs rasterio, which the `gis` extra brings.
"""

import numpy as np
import rasterio

PLACE = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -30, 5_006_000)}
HILLS = [(178, 112, 26, 260), (60, 200, 30, 320), (182, 205, 22, 170), (50, 40, 24, 200)]
RIVERS = [(110, 70, 4), (25, 155, 8), (75, 250, 6)]  # each spring's row and column, and the width

rows, columns = np.mgrid[:200, :320]
heights = 100 + 12 * np.sin(rows / 11 + np.sin(columns / 17)) * np.cos(columns / 13)
for row, column, spread, height in HILLS:
    heights += height * np.exp(-((np.hypot(rows - row, columns - column) / spread) ** 2))

rivers = np.zeros(heights.shape, bool)
for row, column, width in RIVERS:
    middle = column + 8 * np.sin(rows / 15 + column) + 2 * np.sin(rows / 6)
    rivers |= (rows >= row) & (abs(columns - middle) < width / 2)

land = np.where(rivers, 6, heights / 100)
land[np.hypot(rows - 70, (columns - 105) / 1.5) < 15] = -1


def write(name, band, nodata=None):
    layout = {"height": band.shape[0], "width": band.shape[1], "count": 1, "dtype": band.dtype}
    with rasterio.open(name, "w", nodata=nodata, **layout, **PLACE) as file:
        file.write(band, 1)


write("heights.tif", heights.astype(np.float32))
write("rivers.tif", rivers.astype(np.uint8))
write("land.tif", land.astype(np.float32), nodata=-1)
