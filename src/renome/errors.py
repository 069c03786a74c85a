"""The one exception that stands for a user's mistake."""


class RenomeError(ValueError):
    """A fault in the input or the options. The message is one line: the cause, then the mend."""
