"""The compiled loops: arithmetic on flat buffers, with no options and no messages.

Each is plain Python, and `gridpath.jit` compiles it. None checks bounds.
"""
