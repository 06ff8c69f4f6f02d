"""Pins and figures, in a real browser."""

import json
import re

import pytest
from browsing import choose, downloaded, go, select, switch, visiting
from playwright.sync_api import expect


def test_cases_are_pinned_reordered_and_downloaded_with_a_recipe_that_rebuilds_them(
    browser, sample, tmp_path
):
    url, study = sample
    with visiting(browser, f"{url}/") as page:
        for name, title, bundle in (
            ("Complete", "Complete a bundle", "outfit-7"),
            ("Influence", "Influence between items", "outfit-9"),
        ):
            go(page, name)
            expect(page.get_by_role("heading", name=title)).to_be_visible()
            choose(page, "Bundle id", bundle)
            expect(page).to_have_url(re.compile(f"bundle={bundle}\\b"))
            page.locator(".st-key-pin button").first.click()
            expect(page.locator(".st-key-pin").first).to_contain_text("Pinned")
    with visiting(browser, f"{url}/showcase") as page:
        pins = page.locator(".st-key-pins h3")
        expect(pins).to_have_text(["Bundle outfit-7", "Bundle outfit-9"])
        page.get_by_role("button", name="Down", exact=True).click()
        expect(pins).to_have_text(["Bundle outfit-9", "Bundle outfit-7"])
        select(page, "Cases", "Largest wins of the first model")
        expect(page.locator("code")).to_contain_text("largest wins of RaMen over CLHE")
        page.get_by_role("button", name="Pin these").click()
        expect(pins).to_have_count(4)
        page.get_by_role("button", name="Unpin").nth(1).click()
        expect(page.locator("code")).to_contain_text(
            "Case (a) is chosen by hand. Cases (b) and (c) are among"
        )
        switch(page, "SVG")
        figure, recipe = downloaded(page, "Download SVG"), downloaded(page, "Recipe")
    assert json.loads(recipe)["cases"][0]["bundle"] == "outfit-9"
    (tmp_path / "recipe.json").write_text(recipe)
    assert study.rebuild(tmp_path / "recipe.json").file("svg").decode() == figure


@pytest.mark.parametrize(
    ("path", "caption"),
    [
        ("influence?bundle=outfit-7&graph_run=ramen", "Attention weights of RaMen in bundle outfit-7"),
        ("hyperedges?modality=text", "text hyperedges of RaMen"),
        ("compare?task=recommendation&at=7", "Recall@7 in bundle recommendation"),
    ],
)
def test_a_page_leads_to_the_same_view_for_print(browser, sample, path, caption):
    with visiting(browser, f"{sample[0]}/{path}") as page:
        page.get_by_role("button", name="Figure").click()
        expect(page.locator("code")).to_contain_text(caption)
        expect(page.locator(".st-key-figure_preview img")).to_be_visible()
        switch(page, "Ablation")
        expect(page.get_by_text("needs a run of a model")).to_be_visible()


def test_a_user_is_pinned_from_recommend(browser, sample):
    with visiting(browser, f"{sample[0]}/recommend?user=user-7") as page:
        page.locator(".st-key-pin button").first.click()
        expect(page.locator(".st-key-pin").first).to_contain_text("Pinned")
        go(page, "Showcase")
        switch(page, "Recommendation")
        expect(page.locator(".st-key-pins h3")).to_have_text(["User user-7"])
        expect(page.locator("code")).to_contain_text("Top-5 recommendations")
