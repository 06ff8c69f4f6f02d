"""What-ifs, explanations, hyperedges, comparisons and links, in a real browser."""

import io
import re

import pandas as pd
import pytest
from browsing import choose, downloaded, go, numbers, row_of, select, shown_ids, switch, visiting
from playwright.sync_api import expect


def bundle_on(page):
    return [shown_ids(page.locator(".panels section").nth(at)) for at in (0, 1)]


def test_find_a_win_learn_why_change_a_seed_open_the_graph_and_send_a_link(browser, sample):
    url, study = sample
    ramen = study.run("ramen")
    with visiting(browser, url) as page:
        switch(page, "Wins")
        expect(page.get_by_text(re.compile("Number 1 of .* RaMen has more hits than CLHE"))).to_be_visible()
        expect(page.get_by_text("Picked for its hits")).to_have_count(0)
        seeds, hidden = bundle_on(page)
        assert row_of(page, "RaMen").locator(".hit").count() > row_of(page, "CLHE").locator(".hit").count()
        ranks = ramen.complete(seeds, 600).set_index("item_id")["rank"]
        assert (
            numbers(page.locator(".st-key-hidden_ranks tbody tr").first.locator("td"))
            == ranks[hidden].tolist()
        )

        hit = row_of(page, "RaMen").locator(".slot:has(.hit)").first
        item = shown_ids(hit)[0]
        hit.locator(".why").click()
        expect(page.locator(".explanation")).to_be_in_viewport()
        why = study.explain(ramen, seeds, item)
        parts = why["parts"]["score"].tolist()
        assert numbers(page.locator(".sum td:nth-child(3)")) == pytest.approx([*parts, sum(parts)], abs=6e-4)
        assert numbers(page.locator(".seeds td:nth-child(2)")) == why["seeds"]["rank_without"].tolist()

        page.locator(".panels .card").first.click()
        expect(page.get_by_text("You removed")).to_be_visible()
        expect(row_of(page, "RaMen").locator(".rose").first).to_be_visible()
        now = ramen.complete(seeds[1:]).set_index("item_id")["rank"]
        assert shown_ids(row_of(page, "RaMen")) == now.index.tolist()
        moves = [ranks.get(one, rank) - rank for one, rank in now.items()]
        shown = row_of(page, "RaMen").locator(".rose, .fell").all_inner_texts()
        assert [text.strip() for text in shown] == [
            f"{'▲' if move > 0 else '▼'}{abs(move)}" for move in moves if move
        ]
        expect(page).to_have_url(re.compile("drop="))
        completion_link, explained = page.url, page.locator(".explanation").inner_text()

        page.get_by_role("button", name="Its graph", exact=True).click()
        graph = page.get_by_role("heading", name=re.compile("undle .*, edited"))
        expect(graph).to_be_visible()
        switch(page, "Matrix")
        expect(page).to_have_url(re.compile("/influence.*show_as=matrix"))
        page.get_by_role("button", name="Copy link").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        graph_link, title = page.evaluate("navigator.clipboard.readText()"), graph.inner_text()
        matrix = page.locator(".weights").inner_text()

    with visiting(browser, graph_link) as page:
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        expect(page.locator(".weights")).to_have_text(matrix, use_inner_text=True)
    with visiting(browser, completion_link) as page:
        expect(page.locator(".explanation")).to_have_text(explained, use_inner_text=True)
        assert (bundle_on(page)[0], page.get_by_role("alert").count()) == (seeds[1:], 0)


def test_filters_steps_the_csv_and_why_not(browser, sample):
    url, study = sample
    ramen = study.run("ramen")
    with visiting(browser, f"{url}?own=1&add=sku-12&add=sku-40") as page:
        page.get_by_text("One per category").click()
        expect(page).to_have_url(re.compile("one_per_category=True"))
        expected = ramen.complete(["sku-12", "sku-40"], one_per_category=True)["item_id"].tolist()
        table = pd.read_csv(io.StringIO(downloaded(page, "CSV"))).query("run == 'ramen'")
        assert shown_ids(row_of(page, "RaMen")) == table["item_id"].tolist() == expected

        page.get_by_text("Step by step").click()
        row_of(page, "RaMen").get_by_role("button", name="Add these").click()
        expect(page.locator(".panels .card")).to_have_count(5)
        steps = ramen.complete(["sku-12", "sku-40"], 3, one_per_category=True, step_by_step=True)
        assert shown_ids(page.locator(".panels"))[2:] == steps["item_id"].tolist()

    with visiting(browser, f"{url}?own=1&add=sku-12") as page:
        select(page, "Categories", "backpack")
        page.keyboard.press("Escape")
        expect(page).to_have_url(re.compile("category=backpack"))
        assert (
            shown_ids(row_of(page, "RaMen")) == ramen.complete("sku-12", 10, "backpack")["item_id"].tolist()
        )
        last = ramen.complete("sku-12", 600).iloc[-1]
        page.get_by_label("Search the catalogue").fill(last["item_id"])
        page.locator(".st-key-matches .why").first.click()
        expect(page.get_by_role("heading", name="Why not")).to_be_visible()
        expect(page.get_by_text("RaMen ranks it 599 of 599")).to_be_visible()
        page.get_by_role("button", name="Its hyperedges").click()
        expect(page.locator(".st-key-memberships .chosen")).to_have_attribute("data-id", last["item_id"])


def test_hyperedges_are_named_crossed_and_mapped(browser, sample):
    url, study = sample
    table = study.hyperedges("ramen").set_index("hyperedge")
    with visiting(browser, f"{url}/hyperedges") as page:
        for label, name in table["name"][:8].items():
            expect(page.get_by_role("heading", name=f"{label}: {name}")).to_be_visible()
        expect(page.locator(".st-key-diagram image").first).to_be_visible()

        switch(page, "Image against text")
        page.locator(".st-key-overlap tbody tr").nth(1).locator("button").nth(2).click()
        both = [item for item in table["item_ids"]["Image 2"] if item in table["item_ids"]["Text 3"]]
        expect(page.get_by_role("heading", name="In both Image 2 and Text 3")).to_be_visible()
        assert shown_ids(page.locator(".st-key-overlap_items")) == both[:20]

        switch(page, "Map")
        expect(page.get_by_role("heading", name="Nearest on the map")).to_be_visible()
        switch(page, "Category")
        expect(page.locator(".st-key-map .legendtext").first).not_to_contain_text("Image")
        box = page.locator(".st-key-map .nsewdrag").bounding_box()
        page.mouse.move(box["x"] + 12, box["y"] + 12)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 12, steps=8)
        page.mouse.up()
        expect(page.get_by_role("heading", name="Selected")).to_be_visible()
        expect(page).to_have_url(re.compile("area="))
        assert 20 < numbers(page.locator(".st-key-map_items .badge"))[0] < 600
        expect(page.locator(".st-key-map_items img")).to_have_count(20)


def test_compare_shows_pythons_figures_and_its_cells_lead_to_cases(browser, sample):
    url, study = sample
    with visiting(browser, f"{url}/compare") as page:
        choose(page, "K", "7")
        expect(page.locator(".st-key-leaderboard")).to_contain_text("Recall@7")
        comparison = study.compare(k=7)
        expected = comparison.leaderboard["recall@7"].tolist()
        assert numbers(page.locator(".st-key-leaderboard td:nth-child(3)")) == pytest.approx(
            expected, abs=6e-4
        )
        expect(page.locator(".st-key-curves .legendtext")).to_have_text(["RaMen", "CLHE", "MPCNet"])
        assert (downloaded(page, "LaTeX"), downloaded(page, "CSV")) == (
            comparison.to_latex(),
            comparison.to_csv(),
        )

        switch(page, "Category")
        page.locator(".st-key-slices tr", has_text="boots").locator("td button").first.click()
        expect(page.get_by_text(re.compile("Number 1 of .* slice “Category: boots”"))).to_be_visible()
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text("Number 2 of")).to_be_visible()
        expect(row_of(page, "RaMen").locator(".card")).to_have_count(7)
        expect(page.locator(".panels .hidden[title*='boots ·']").first).to_be_visible()
        page.get_by_role("button", name="Leave the slice").click()
        expect(page.get_by_text("Number 2 of")).to_have_count(0)

        go(page, "Compare")
        switch(page, "Recommendation")
        page.locator(".st-key-tests tbody tr", has_text="BunCa").locator("button").last.click()
        expect(page.get_by_text(re.compile("Number 1 of .* BunCa has more hits than"))).to_be_visible()
        expect(page.get_by_role("heading", name="Recommend bundles")).to_be_visible()


@pytest.mark.parametrize(
    ("link", "missing"),
    [
        ("?bundle=gone", "the bundle 'gone'"),
        ("?own=1&add=sku-12&add=<b>gone", "the item '<b>gone'"),
        ("?run=gone&k=0", "“Top K” to be '0', which is not here. The link asks for the run 'gone'"),
        ("?split=000000", "made for other data or another split"),
        ("?data=/tmp&bundle=outfit-1", "the dataset '/tmp'"),
        ("/influence?graph_run=gone", "the run 'gone'"),
        ("/recommend?user=gone", "the user 'gone'"),
    ],
)
def test_a_stale_link_says_what_is_missing_and_still_opens(browser, sample, link, missing):
    with visiting(browser, sample[0] + link) as page:
        expect(page.get_by_role("alert")).to_contain_text(missing)
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_link_shows_the_runs_it_names_and_the_search_follows_from_page_to_page(browser, sample):
    with visiting(browser, f"{sample[0]}/?run=clhe&run=itemknn&search=watch") as page:
        expect(page.locator(".st-key-suggestions h3")).to_have_text(["CLHE", "ItemKNN"])
        for name, title in (("Hyperedges", "Hyperedges"), ("Influence", "Influence between items")):
            go(page, name)
            expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
            expect(page.get_by_label("Search the catalogue")).to_have_value("watch")


def test_two_tabs_do_not_disturb_each_other(browser, sample):
    url, _ = sample
    with visiting(browser, url) as one:
        expect(one.locator(".shelves img")).to_have_count(80)
        bundle = one.get_by_label("Bundle id").input_value()
        with visiting(browser, f"{url}/data") as other:
            choose(other, "Split seed", "3")
            expect(other).to_have_url(re.compile("split_seed=3"))
            go(other, "Complete")
            expect(other.get_by_text("No completion models yet")).to_be_visible()
        switch(one, "5")
        expect(one.locator(".shelves img")).to_have_count(40)
        expect(one.get_by_label("Bundle id")).to_have_value(bundle)
