"""The dashboard: state, controls, and the display of what the other packages work out."""

import streamlit as st


def apologise(error: Exception) -> bool:
    st.error("Something went wrong on this page. Your data is kept, and the details are in the server's log.")
    return True
