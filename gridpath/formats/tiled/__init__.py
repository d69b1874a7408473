"""Read maps from the Tiled editor. Start at `walls`, which makes the sheet."""
