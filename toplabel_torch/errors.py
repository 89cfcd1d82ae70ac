"""Errors that a user can act on. The command line prints them without a traceback."""


class ToplabelError(Exception):
    """Base of every error whose message is written for the user."""


class InputError(ToplabelError, ValueError):
    """A file or table cannot be used as it is."""


class SettingsError(ToplabelError, ValueError):
    """A setting is unknown, impossible, or asks for something that this machine lacks."""


class RunError(ToplabelError):
    """A run folder cannot be opened, or writing to it would lose something."""
