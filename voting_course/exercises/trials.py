"""An answer that is code: it is tried, and whatever goes wrong is put into words."""

import ast
import inspect
import linecache
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from voting_course.exercises.verdicts import NOT_YET, RIGHT, WAITING, short_repr

T = TypeVar("T")


class Mistake(Exception):
    """What a trial found wrong with the reader's code, in words that do not give the answer."""


class _Unwritten(Exception):
    """The code gave None, as it does before the reader has written any."""


@dataclass(frozen=True)
class Code:
    """A function or class, or an example to construct. `trial` raises a Mistake if it is wrong.

    `start` is the code that the reader starts from, and `tried` says how far the trial goes. A
    function's docstring there, or the comment after `name = ...`, says what is wanted. It is
    quoted to a reader who gives some other kind of thing.
    """

    start: str
    trial: Callable[[Any], None]
    tried: str

    def judge(self, given: object) -> str:
        if given is ... or given is None:
            return WAITING
        results: list[object] = []
        try:
            self.trial(self._ready_to_try(given, results))
        except (_Unwritten, NotImplementedError):
            return f"{WAITING} It returns nothing."
        except Mistake as mistake:
            return f"{NOT_YET} {mistake}"
        except Exception as error:
            explanation = _readers_error(error, given) or self._wrong_kind(given, results)
            return f"{NOT_YET} {explanation}"
        return f"{RIGHT} {self.tried}"

    @property
    def _definition(self) -> ast.stmt:
        return ast.parse(self.start).body[-1]

    def _ready_to_try(self, given: object, results: list[object]) -> object:
        """The answer. A function is wrapped, so that what it returns is added to `results`."""
        definition = self._definition
        if not isinstance(definition, ast.FunctionDef):
            return given
        signature = f"{definition.name}({ast.unparse(definition.args)})"
        if not callable(given):
            raise Mistake(f"Give the function {signature} itself, and not {short_repr(given)}.")

        def recorded(*args: object, **kwargs: object) -> object:
            try:
                inspect.signature(given).bind(*args, **kwargs)
            except TypeError:
                raise Mistake(f"The check calls it as {signature}.") from None
            results.append(returned(given(*args, **kwargs)))
            return results[-1]

        return recorded

    def _wrong_kind(self, given: object, results: list[object]) -> str:
        """Why the trial itself failed: it was handed a kind of thing that it did not expect."""
        definition = self._definition
        if isinstance(definition, ast.ClassDef):
            methods = [node for node in definition.body if isinstance(node, ast.FunctionDef)]
            listed = ", ".join(f"{node.name}({ast.unparse(node.args)})" for node in methods)
            return f"The check needs the class {definition.name} itself, with the methods {listed}."
        if isinstance(definition, ast.FunctionDef):
            found = f"It returns {short_repr(results[-1])}, which" if results else "It is what"
            purpose = ast.get_docstring(definition)
            return f"{found} the check cannot use. It should return this: {purpose}"
        purpose = self.start.partition("#")[2].strip()
        return f"The check cannot use {short_repr(given)}. It needs this: {purpose}."


def _readers_error(error: Exception, given: object) -> str:
    """Where and why the reader's own code stopped, or nothing if the error arose outside it."""
    modules = {"__main__", getattr(given, "__module__", "__main__")}
    lines = [
        linecache.getline(frame.f_code.co_filename, line).strip()
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") in modules
    ]
    if not lines:
        return ""
    where = f" at `{lines[-1]}`" if lines[-1] else ""
    if isinstance(error, NameError):
        advice = "Have you run the cells above?"
    elif isinstance(error, OverflowError):
        advice = "The check tries large cases too. Can you do without so large a number?"
    elif isinstance(error, RecursionError):
        advice = "It calls itself too many times. Use a loop."
    else:
        advice = "Call it yourself on a small case to see why."
    return f"Your code stopped{where} ({type(error).__name__}: {error}). {advice}"


def stub(signature: str, purpose: str) -> str:
    """A function for the reader to fill in."""
    return f'def {signature}:\n    """{purpose}"""\n    ...\n'


def returned(value: T) -> T:
    """What the reader's code gave, unless it has yet to be written."""
    if value is None or value is ...:
        raise _Unwritten
    return value


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Mistake(otherwise)


def agree(
    given: object, wanted: ArrayLike, case: str, nudge: str = "", within: float = 1e-6
) -> None:
    """Require a number or an array of them. Only the reader's own value is ever shown."""
    values = np.asarray(returned(given), dtype=float)
    shape = np.shape(wanted)
    kind = f"an array of shape {shape}" if shape else "one number"
    require(
        values.shape == shape, f"For {case} it gives {short_repr(given)}, and should give {kind}."
    )
    right = np.allclose(values, wanted, rtol=0, atol=within)
    as_given = np.asarray(given)
    shown = as_given if as_given.dtype.kind in "biu" else values.round(4)
    require(right, f"For {case} it gives {short_repr(shown)}. {nudge}".strip())
