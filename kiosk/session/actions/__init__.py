"""The GM's actions, a module for each topic. A new module here registers its handlers and offers by itself."""

import pkgutil
from importlib import import_module


def register_all() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
