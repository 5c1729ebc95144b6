"""A static analyzer for OpenCL C local memory. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Diagnostic",
    "Edit",
    "Fix",
    "KernelSummary",
    "Options",
    "Place",
    "Position",
    "Related",
    "Report",
    "UsageError",
    "__version__",
    "check_paths",
    "check_source",
]

_HOMES = {
    "Options": "api",
    "Position": "source",
    "Report": "batch.report",
    "UsageError": "settings",
    "check_paths": "api",
    "check_source": "api",
}  # the others are in `diagnostics`

if TYPE_CHECKING:
    from ldslint.api import Options, check_paths, check_source
    from ldslint.batch.report import Report
    from ldslint.diagnostics import Diagnostic, Edit, Fix, KernelSummary, Place, Related
    from ldslint.settings import UsageError
    from ldslint.source import Position
else:

    def __getattr__(name):
        # Loaded on first use, so that importing one stage does not import them all.
        if name not in __all__:
            raise AttributeError(f"module 'ldslint' has no attribute {name!r}")
        return getattr(import_module(f"ldslint.{_HOMES.get(name, 'diagnostics')}"), name)

    def __dir__():
        return __all__
