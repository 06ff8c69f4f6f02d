"""The dashboard: widgets and layout. The arithmetic is in `insight` and `figures`."""

from pathlib import Path

import streamlit as st

from explorer.app import complete, hyperedges, influence
from explorer.app.session import open_study, study_options
from explorer.app.text import notice, style_page
from explorer.app.training import train_if_needed
from explorer.errors import InputError

HERE = Path(__file__).parent


def main() -> None:
    st.set_page_config(page_title="Bundle Explorer", page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "icon.svg")
    style_page()
    page = st.navigation(
        [
            st.Page(
                complete.page,
                title="Complete",
                icon=":material/checkroom:",
                url_path="complete",
                default=True,
            ),
            st.Page(influence.page, title="Influence", icon=":material/hub:", url_path="influence"),
            st.Page(hyperedges.page, title="Hyperedges", icon=":material/workspaces:", url_path="hyperedges"),
        ],
        position="top",
    )
    try:
        if train_if_needed(open_study(), unasked=study_options().is_sample):
            page.run()
    except InputError as error:
        notice(str(error), "error")
