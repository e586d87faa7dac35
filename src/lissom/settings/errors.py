"""The one error that users are meant to see, and the checks that many options share."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, get_args


class LissomError(ValueError):
    """A fault in what the user gave. Its message is one line: the file, the cause, the remedy."""


def first_line(error: BaseException) -> str:
    """A library's complaint, short enough to quote inside a one-line message."""
    text = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return text.splitlines()[0][:160].rstrip(" .:")


def check_choice(name: str, value: object, choices: Any) -> None:
    """Refuse a value that is neither None nor one of the ``Literal`` type ``choices``."""
    if value is not None and value not in get_args(choices):
        raise LissomError(f"{name} is {value!r}; choose from {', '.join(get_args(choices))}")


def check_count(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    """Refuse a value that is neither None nor a whole number from ``least`` up to ``most``."""
    whole = isinstance(value, Integral) and least <= int(value) <= (most or int(value))
    if value is not None and not whole:
        wanted = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise LissomError(f"{name} is {value}; give a whole number, {wanted}")


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the imports of an optional package: if it is missing, say how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LissomError(
            f"{purpose} needs {error.name}, which is not installed; "
            f'run pip install ".[{extra}]" in the folder that Lissom came from'
        ) from error


def check_range(name: str, value: float | None, low: float, high: float, unit: str = "") -> None:
    """Refuse a value that is neither None nor from ``low`` to ``high``."""
    if value is not None and not low <= value <= high:
        raise LissomError(f"{name} is {value}; give from {low:g} to {high:,.9g} {unit}".rstrip())


class SomeFailed(LissomError):
    """Part of the work failed, and the rest is done.

    Attributes:
        result: What the call would have returned, with None for each input that failed.
    """

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message)
        self.result = result
