"""Pictures of a map and an answer. `scene` says what to show; `image` and `terminal` show it.

Nothing is imported here, so that a picture in the terminal does not wait for Pillow.
"""

PNG_LEVEL = 3  # On terrain, the usual compression takes three times as long to save a tenth.
