"""The one exception that stands for a user's mistake."""

from collections.abc import Collection


class RenomeError(ValueError):
    """A fault in the input or the options. The message is one line: the cause, then the mend."""


def missing_extra(what: str, extra: str) -> RenomeError:
    return RenomeError(f'{what}; install it with pip install "renome[{extra}]".')


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        listed = ", ".join("none" if choice is None else str(choice) for choice in choices)
        raise RenomeError(f"There is no {name} '{value}'; use one of {listed}.")
