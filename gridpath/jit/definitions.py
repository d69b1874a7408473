"""The table of gridpath's primitives: how each is typed, and the IR that it compiles to."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import lower_builtin

int64 = types.int64

# A rule takes the types of a call's arguments, and returns its signature, or None if they misfit.
Rule = Callable[[Any], Any]
RULES: list[tuple[Any, int, Rule]] = []  # Each entry is a function, its arity and its rule.


def define(function: Any, parameters: tuple[Any, ...], result: Any) -> Callable[[Any], Any]:
    """Compile calls of `function` by the decorated `emit(context, builder, types, *values)`.

    Each parameter is a Numba type, or a class of such types. `result` is the type returned, or a
    function that computes it from the types of the arguments.
    """

    def fit(kind: Any, parameter: Any) -> Any:
        if isinstance(parameter, type):
            return kind if isinstance(kind, parameter) else None
        is_number = parameter == int64 and isinstance(kind, types.Integer | types.Boolean)
        return parameter if is_number or kind == parameter else None

    def rule(arguments: Any) -> Any:
        kinds = list(map(fit, arguments, parameters))
        if len(arguments) != len(parameters) or None in kinds:
            return None
        returned = result if isinstance(result, types.Type) else result(*kinds)
        return None if returned is None else returned(*kinds)

    def register(emit: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            value = emit(context, builder, signature.args, *values)
            return context.get_dummy_value() if value is None else value

        RULES.append((function, len(parameters), rule))
        lower_builtin(function, *parameters)(lower)
        return emit

    return register
