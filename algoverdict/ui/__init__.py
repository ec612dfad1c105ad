"""The dashboard: state, controls, and the display of what the other packages work out."""

import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from algoverdict.ui.downloads import allow_time_to_fetch


def _warm_up() -> None:
    import pandas  # noqa: F401

    from algoverdict.figures import ranking
    from algoverdict.ui.opening import example_study

    comparison = example_study(0).compare()
    ranking.rank_bars(comparison)
    ranking.difference_diagram(comparison)
    gc.freeze()  # so that no later collection walks through the libraries


@asynccontextmanager
async def warming_up(app: st.App) -> AsyncIterator[None]:
    """Import and draw the first page while the browser is still starting."""
    # Threads take turns sooner, so that one long job delays the network and the other users less.
    sys.setswitchinterval(0.0005)
    allow_time_to_fetch()
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def apologise(error: Exception) -> bool:
    st.error("Something went wrong on this page. Your data is kept, and the details are in the server's log.")
    return True
