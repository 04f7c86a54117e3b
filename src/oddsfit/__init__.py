"""Logistic regression that is right on its defaults, fast, and explains its answer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oddsfit.core.errors import InputError as InputError
from oddsfit.core.errors import SeparationWarning as SeparationWarning

if TYPE_CHECKING:
    pass

# Each name loads on first use, so that `import oddsfit` costs nothing.
_HOMES: dict[str, str] = {}

__all__ = ["InputError", "SeparationWarning", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oddsfit' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
