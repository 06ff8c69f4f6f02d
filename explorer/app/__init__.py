"""The dashboard: widgets and layout. The arithmetic is in `insight` and `figures`."""

from pathlib import Path

import streamlit as st

from explorer.app import complete, hyperedges, influence, recommend
from explorer.app.session import open_study, study_options
from explorer.app.text import notice, style_page
from explorer.app.training import training_holds_the_page
from explorer.errors import InputError

HERE = Path(__file__).parent


def main() -> None:
    st.set_page_config(page_title="Bundle Explorer", page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "icon.svg")
    style_page()
    pages = {
        name: st.Page(
            module.page, title=name.capitalize(), icon=icon, url_path=name, default=module is complete
        )
        for name, module, icon in (
            ("complete", complete, ":material/checkroom:"),
            ("influence", influence, ":material/hub:"),
            ("hyperedges", hyperedges, ":material/workspaces:"),
            ("recommend", recommend, ":material/redeem:"),
        )
    }
    page = st.navigation(list(pages.values()), position="top")
    if wanted := st.session_state.pop("go_to", None):  # a click handler cannot switch pages itself
        st.switch_page(pages[wanted])
    try:
        if not training_holds_the_page(open_study(), unasked=study_options().is_sample):
            page.run()
    except InputError as error:
        notice(str(error), "error")
