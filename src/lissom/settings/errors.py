"""The one error that users are meant to see, and the checks that many options share."""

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


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse a value that is neither None nor a whole number from ``least`` up."""
    if value is not None and not (isinstance(value, Integral) and int(value) >= least):
        raise LissomError(f"{name} is {value}; give a whole number, {least} or more")
