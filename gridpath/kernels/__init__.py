"""The compiled loops. They do arithmetic on flat buffers, and have no options and no messages.

Each is plain Python, which `gridpath.jit` compiles. None checks bounds. `@helper` marks a function
that a kernel may call.
"""
