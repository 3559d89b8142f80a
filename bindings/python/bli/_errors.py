"""An exception for each status of the C interface."""


class Error(Exception):
    """Any failure of libbli. One of no narrower class is a bug in it."""


class ArgumentError(Error, ValueError):
    """An argument or option is out of range, or would have no effect."""


class InputError(Error, ValueError):
    """Text or a data file is malformed."""


class LimitError(Error, ValueError):
    """The input is past a stated limit."""


class FileError(Error, OSError):
    """A file or a download failed."""


class ModelError(Error):
    """A model is missing, damaged or unsupported."""


class DeviceError(Error):
    """A GPU is missing or failing."""


class OutOfMemoryError(Error, MemoryError):
    """The host's or the GPU's memory is used up."""


class NotFiniteError(Error, ArithmeticError):
    """The model computed an infinity or a NaN."""


class CancelledError(Error):
    """The call's `cancel` event was set."""
