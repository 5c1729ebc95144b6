"""A static analyzer for GPU work-group memory. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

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
    "Options": "app.api",
    "Position": "base.source",
    "Report": "app.batch.report",
    "UsageError": "base.settings",
    "check_paths": "app.api",
    "check_source": "app.api",
}  # the others are in `diagnostics`

if TYPE_CHECKING:
    from ldslint.app.api import Options, check_paths, check_source
    from ldslint.app.batch.report import Report
    from ldslint.base.diagnostics import Diagnostic, Edit, Fix, KernelSummary, Place, Related
    from ldslint.base.settings import UsageError
    from ldslint.base.source import Position
else:

    def __getattr__(name):
        # Loaded on first use, so that importing one stage does not import them all.
        if name not in __all__:
            raise AttributeError(f"module 'ldslint' has no attribute {name!r}")
        return getattr(import_module(f"ldslint.{_HOMES.get(name, 'base.diagnostics')}"), name)

    def __dir__():
        return __all__
