"""Errors whose message is meant for the user and names the fix."""


class AesError(Exception):
    """Base of every error that the product raises on purpose."""


class InputError(AesError):
    """A file, table or essay cannot be read."""


class UsageError(AesError):
    """The call itself is wrong: a missing path, an unknown column, a bad option."""


class PackError(AesError):
    """The model pack is missing, damaged or of another format."""


class WorkspaceError(AesError):
    """The workspace cannot be opened or written."""


class DeviceError(AesError):
    """The requested device cannot run the models."""
