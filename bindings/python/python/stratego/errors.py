"""The exception that the compiled half raises."""

from .client import EngineError


class Refusal(EngineError, ValueError):
    """The rules do not allow something, which therefore changed nothing. `code` is one of the protocol's."""
