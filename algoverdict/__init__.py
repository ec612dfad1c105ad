"""AlgoVerdict: is the difference between these algorithms real? Importing this never imports Streamlit."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from algoverdict.api import *  # noqa: F403
else:
    # The interface is loaded on first use, so that the dashboard can answer a browser while SciPy loads.
    def __getattr__(name: str) -> object:
        if find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        return getattr(import_module("algoverdict.api"), name)

    def __dir__() -> list[str]:
        return import_module("algoverdict.api").__all__
