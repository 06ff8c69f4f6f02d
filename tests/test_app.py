"""The rows of Complete, Influence and Recommend, and the server, in a real browser."""

import sys
from pathlib import Path

import pytest
from browsing import choose, go, numbers, serving, shown_ids, switch, visiting
from playwright.sync_api import expect
from test_influence import HEAVY_DECAY

from explorer import Study
from explorer.figures.graph_drawing import lift_text


def test_complete_shows_what_python_returns_and_frames_the_hits(browser, sample):
    url, study = sample
    with visiting(browser, url) as page:
        expect(page.get_by_text("synthetic data")).to_be_visible()
        expect(page.locator(".shelves img")).to_have_count(80)
        seeds, hidden = (shown_ids(page.locator(".panels section").nth(at)) for at in (0, 1))
        row = page.locator(".shelves section").first
        expected = study.run("ramen").complete(seeds)["item_id"].tolist()
        assert shown_ids(row) == expected
        framed = page.locator(".shelves .hit").evaluate_all("cards => cards.map(card => card.dataset.id)")
        assert framed == [item for item in shown_ids(page.locator(".shelves")) if item in hidden] != []

        page.locator(".shelves .hit").first.click()
        page.get_by_role("button", name="Undo edits").click()
        expect(page.locator(".panels .hidden")).to_have_count(len(hidden))
        page.get_by_role("button", name="Models").click()
        page.get_by_role("combobox", name="Shown").press("Backspace")
        expect(page.locator(".shelves section")).to_have_count(7)
        go(page, "Influence")
        expect(page.get_by_text("Across the catalogue")).to_be_visible()
        go(page, "Complete")
        expect(page.locator(".shelves section")).to_have_count(7)


def test_a_bundle_is_built_from_the_search_and_follows_to_the_other_pages(browser, sample):
    url, study = sample
    with visiting(browser, url) as page:
        page.get_by_role("button", name="Start empty").click()
        expect(page.get_by_text("click an item to begin")).to_be_visible()
        page.get_by_label("Search the catalogue").fill("sku-12")
        page.locator('.card[data-id="sku-12"]').click()
        best = study.run("ramen").complete(["sku-12"])["item_id"][0]
        page.locator(".shelves section", has_text="RaMen").locator(f'[data-id="{best}"]').click()
        expect(page.locator(".panels .card")).to_have_count(2)
        go(page, "Hyperedges")
        expect(page.locator(".st-key-memberships .card")).to_have_count(2)
        assert shown_ids(page.locator(".st-key-memberships")) == ["sku-12", best]
        switch(page, "Text")
        expect(page.get_by_role("heading", name="Text 8")).to_be_visible()
        go(page, "Influence")
        expect(page.get_by_role("heading", name="Your bundle")).to_be_visible()


def test_influence_draws_both_directions_for_each_model_and_opens_an_item(browser, sample):
    with visiting(browser, f"{sample[0]}/influence") as page:
        expect(page.locator(".st-key-pairs_list .pairs section")).to_have_count(7)
        expect(page.locator(".annotation", has_text="×")).to_have_count(14)
        expect(page.locator(".js-plotly-plot image").first).to_be_visible()
        page.get_by_role("combobox", name="Model").click()
        page.get_by_role("option", name="RaMen").click()
        expect(page.get_by_text("user histories hold both")).to_be_visible()
        page.locator(".pairs .card").first.click()
        expect(page.get_by_role("button", name="Back to the bundle")).to_be_visible()
        choose(page, "Bundle id", "no-such")
        expect(page.get_by_role("alert")).to_contain_text("has no bundle 'no-such'")


def test_recommend_shows_what_python_returns_with_parts_that_add_up(browser, sample):
    url, study = sample
    run, dataset = study.run("bunca"), study.dataset
    with visiting(browser, url) as page:
        go(page, "Recommend")
        expect(page.locator(".shelves .collage")).to_have_count(7 * 5)
        user = page.get_by_label("User id").input_value()
        row = page.locator(".shelves section").first
        assert shown_ids(row) == run.predict(5).query("query_id == @user")["candidate_id"].tolist()
        answers = dataset.bundle_ids[study.recommendation.split.parts.test[[dataset.user_row(user)]].indices]
        framed = page.locator(".shelves .hit").evaluate_all("cards => cards.map(card => card.dataset.id)")
        assert framed == [bundle for bundle in shown_ids(page.locator(".shelves")) if bundle in answers] != []
        figures = row.locator(".collage").first.locator(".part, .total").all_inner_texts()
        expected = run.score_parts(user, shown_ids(row)[0]).iloc[0, 1:].tolist()
        assert [float(text.replace("\N{MINUS SIGN}", "-")) for text in figures] == pytest.approx(
            expected, abs=6e-4
        )

        page.get_by_role("radio", name="New to the user").click()
        expect(page.locator(".shelves .hit")).to_have_count(0)
        assert shown_ids(row) == run.recommend(user, 5)["bundle_id"].tolist()
        choose(page, "User id", "no-such")
        expect(page.get_by_role("alert")).to_contain_text("has no user 'no-such'")

        bundle = shown_ids(row)[1]
        row.locator(".collage").nth(1).click()
        expect(page.get_by_label("Bundle id")).to_have_value(bundle)
        expect(page.get_by_text("BunCa: Users and bundles")).to_be_visible()
        go(page, "Recommend")
        expect(page.get_by_label("User id")).to_have_value(user)


def click_node(page, at):
    """Plotly takes a click only on what it has seen hovered, and the photos themselves take no events."""
    page.mouse.move(0, 0)
    for _ in range(50):
        page.locator(".st-key-graph .imagelayer image").nth(at).hover(force=True)
        page.wait_for_timeout(200)
        if page.locator(".hoverlayer .hovertext").count():
            break
    page.mouse.down()
    page.mouse.up()


def test_a_click_on_a_node_recentres_every_time(browser, sample):
    with visiting(browser, f"{sample[0]}/influence") as page:
        for _ in range(2):
            expect(page.locator(".annotation", has_text="Anchor")).to_be_visible()
            click_node(page, 1)
            expect(page.get_by_role("heading", name="Around")).to_be_visible()
            expect(page.locator(".annotation", has_text="Anchor")).to_have_count(0)
            first = page.get_by_role("heading", name="Around").inner_text()
            click_node(page, 1)
            expect(page.get_by_role("heading", name="Around")).not_to_have_text(first)
            page.get_by_role("button", name="Back to the bundle").click()


def test_the_matrix_has_senders_in_columns_and_the_lists_open_their_graphs(browser, sample):
    url, study = sample
    weights = study.item_weights(study.run("bunca")).query("graph == 'UP'").set_index(["sender", "receiver"])
    with visiting(browser, f"{url}/influence") as page:
        page.get_by_role("radio", name="UP").click()
        expect(page.get_by_text("user histories hold both")).to_be_visible()
        page.get_by_role("radio", name="Matrix").click()
        expect(page.locator(".weights")).to_be_visible()
        pair = page.locator(".st-key-one_sided section").first
        sender, receiver = shown_ids(pair)
        pair.locator(".card").first.click()
        expect(page.get_by_role("heading", name="Around")).to_be_in_viewport()
        expect(page.locator(".weights .card").first).to_have_attribute("data-id", sender)
        items = shown_ids(page.locator(".weights tr").first)
        cell = page.locator(".weights tr").nth(1 + items.index(receiver)).locator("td b").first
        expect(cell).to_have_text(lift_text(weights.loc[(sender, receiver), "lift"]))

        anchor = page.locator(".st-key-anchors .card").nth(2)
        item = anchor.get_attribute("data-id")
        anchor.click()
        expect(page.locator(".weights .card").first).to_have_attribute("data-id", item)


def test_bunca_says_that_it_has_seen_a_completion_test_bundle(browser, sample):
    url, study = sample
    split, ids = study.completion.split, study.dataset.bundle_ids
    with visiting(browser, f"{url}/influence") as page:
        for row, count in ((split.test.owners[0], 1), (split.train_rows[0], 0)):
            choose(page, "Bundle id", ids[row])
            expect(page.get_by_role("heading", name=ids[row])).to_be_visible()
            expect(page.get_by_text("BunCa has seen this whole bundle")).to_have_count(count)
        expect(page.get_by_text("are uniform")).to_have_count(0)


def test_on_ids_alone_uniform_weights_are_called_so(browser, trained, crosscbr_folder, tmp_path):
    split = trained.recommendation.split
    folder = crosscbr_folder("ids", split.bundle_items, split.history, split.parts)
    Study(folder, workspace=tmp_path / "workspace").train("bunca", preset="youshu-published", **HEAVY_DECAY)
    with serving(tmp_path / "workspace", folder) as url, visiting(browser, url) as page:
        page.get_by_role("button", name="See the stored recommendation runs").click()
        expect(page.get_by_role("button", name="See the leaderboard")).to_be_visible()
        page.locator(".shelves .collage").first.click()
        expect(page.get_by_text("are uniform")).to_be_visible()
        expect(page.get_by_text("No item sends more lift than it receives")).to_be_visible()


def test_bundles_with_one_buyer_get_an_explanation_in_place_of_a_leaderboard(browser, write, tmp_path):
    title = "<i>$x$</i>"
    folder = write(
        bundles="bundle_id,item_id\n" + "".join(f"{n},a{n}\n{n},b{n}\n" for n in range(30)),
        items="item_id,title\n" + "".join(f"{kind}{n},{title}\n" for n in range(30) for kind in "ab"),
        user_bundles="user_id,bundle_id\n" + "".join(f"u{n // 3},{n}\n" for n in range(30)),
    )
    Study(folder, workspace=tmp_path / "workspace").train("bundle-popularity")
    with serving(tmp_path / "workspace", folder) as url, visiting(browser, url) as page:
        go(page, "Recommend")
        expect(page.locator(".shelves .pieces > span").first).to_have_text(title)
        expect(page.get_by_text("There is no leaderboard for recommendation")).to_be_visible()
        expect(page.get_by_text("Recall@20")).to_have_count(0)
        go(page, "Compare")
        expect(page.get_by_role("heading", name="Compare models")).to_be_visible()
        expect(page.get_by_text("There is no leaderboard for recommendation")).to_be_visible()
        expect(page.get_by_role("heading", name="Leaderboard")).to_have_count(0)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_server_listens_on_loopback_alone(sample):
    port = f":{int(sample[0].rsplit(':', 1)[1]):04X}"
    tables = "".join(table.read_text() for table in Path("/proc/net").glob("tcp*"))
    local = {line.split()[1] for line in tables.splitlines() if line.split()[3] == "0A"}
    assert {address for address in local if address.endswith(port)} == {"0100007F" + port}


def test_a_new_dataset_offers_training_and_its_text_stays_text(browser, write, tmp_path):
    title = "<i>$x$</i> **b**"
    folder = write(
        bundles="bundle_id,item_id\n" + "".join(f"{n},a{n}\n{n},b{n}\n{n},c{n}\n" for n in range(30)),
        items="item_id,title\n" + "".join(f"{kind}{n},{title}\n" for n in range(30) for kind in "abc"),
    )
    with serving(tmp_path / "workspace", folder) as url, visiting(browser, url) as page:
        for model in ("RaMen", "CLHE", "Blend", "Content"):  # these would download an encoder
            page.get_by_role("button", name=model, exact=True).click()
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.locator(".shelves section")).to_have_count(3)
        expect(page.locator(".panels .words b").first).to_have_text(title)
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text("Picked for its hits")).to_have_count(0)
        go(page, "Influence")
        expect(page.get_by_text("No two of its items are linked")).to_be_visible()
        expect(page.locator(".annotation").first).to_contain_text("<i>$x$</i>")
        go(page, "Hyperedges")
        expect(page.get_by_text("None of the stored runs has hyperedges")).to_be_visible()
        go(page, "Recommend")
        expect(page.get_by_text("does not say which user took which bundle")).to_be_visible()


def test_a_second_seed_is_compared_with_the_first(browser, shop, tmp_path):
    study = Study(shop, workspace=tmp_path / "workspace")
    for seed in (0, 1):
        study.train("mpcnet", seed, epochs=20)
    with serving(study.workspace, shop) as url, visiting(browser, f"{url}/influence") as page:
        expect(page.get_by_text("rank correlation of these lifts with those of seed 1")).to_be_visible()
        go(page, "Compare")
        expect(page.locator(".st-key-leaderboard td").nth(1)).to_contain_text("±")


def test_compare_sets_ablations_and_sweeps_apart_and_leads_to_their_figures(browser, shop, tmp_path):
    study = Study(shop, workspace=tmp_path / "workspace")
    whole, without, *_ = (
        study.train("ramen", epochs=2, **settings).record.test["recall@20"]
        for settings in ({}, {"ablation": "no-cbse"}, {"hyperedges": 16}, {"hyperedges": 4})
    )
    study.train("dcbr", epochs=2)
    with serving(study.workspace, shop) as url, visiting(browser, f"{url}/compare") as page:
        expect(page.locator(".st-key-leaderboard tbody tr")).to_have_count(1)
        cells = page.locator(".st-key-ablations tr", has_text="w/o CbSE").locator("td")
        expect(cells).to_have_count(4)
        assert numbers(cells.nth(1)) + numbers(cells.nth(2)) == pytest.approx(
            [without, without - whole], abs=6e-4
        )
        expect(page.locator(".st-key-sensitivity .xtick")).to_contain_text(["4", "8", "16"])
        page.get_by_text("Rank variants too").click()
        expect(page.locator(".st-key-leaderboard tbody tr")).to_have_count(4)
        page.locator(".st-key-figure_sensitivity button").first.click()
        expect(page.get_by_text("as hyperedges changes")).to_be_visible()
        page.goto(f"{url}/compare?task=recommendation&curves=loss")  # DCBR tells no loss
        expect(page.locator(".st-key-curves .ytitle")).to_have_text("Training loss")
