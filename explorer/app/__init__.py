"""The dashboard: widgets and layout. The arithmetic is in `insight` and `figures`."""

import gc
import logging
from pathlib import Path

import streamlit as st

from explorer.app import compare, complete, data, hyperedges, influence, recommend, showcase
from explorer.app.current import publish_case
from explorer.app.session import choose_study
from explorer.app.text import notice, style_page
from explorer.app.training import show_job_news, train_the_sample
from explorer.app.view import show_link, view
from explorer.errors import InputError

HERE = Path(__file__).parent
PAGES = {
    "complete": (complete, "checkroom"),
    "influence": (influence, "hub"),
    "hyperedges": (hyperedges, "workspaces"),
    "recommend": (recommend, "redeem"),
    "compare": (compare, "leaderboard"),
    "showcase": (showcase, "image"),
    "data": (data, "database"),
}

gc.freeze()  # a full collection over all that torch has loaded would stall a click


def main() -> None:
    st.set_page_config(page_title="Bundle Explorer", page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "icon.svg")
    style_page()
    pages = {
        name: st.Page(
            module.page,
            title=name.capitalize(),
            icon=f":material/{icon}:",
            url_path=name,
            default=module is complete,
        )
        for name, (module, icon) in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    current = view()
    if pages.get(wanted := st.session_state.pop("go_to", ""), page).title != page.title:
        st.switch_page(pages[wanted])
    current.page, current.published = page.title, {}
    link, news, body = (st.container(key=key) for key in ("address", "news", "body"))
    try:
        with body:
            study = choose_study()
            train_the_sample(study)
            page.run()
        with news:
            show_job_news(study)
    except InputError as error:
        current.complaints.append(str(error))
    except Exception as error:  # the link and the notices should outlast a fault in a page
        logging.getLogger(__name__).exception("The page failed")
        body.exception(error)
    with news:
        if current.complaints:
            notice(" ".join(dict.fromkeys(current.complaints)), "error")
            current.complaints.clear()
    with link:
        publish_case()
        show_link()
