"""Pictures of a map and an answer. `scene` says what to show; `image` and `terminal` show it.

Nothing is imported here, so that a picture in the terminal does not wait for Pillow.
"""
