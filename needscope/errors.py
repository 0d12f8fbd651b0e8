"""The error that users read."""


class NeedscopeError(Exception):
    """A fault in the user's input or workspace. Its message names the cause and the way out."""
