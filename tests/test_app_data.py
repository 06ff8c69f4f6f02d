"""The Data page, background training and users' own models, in a real browser."""

import re

from browsing import choose, go, row_of, select, serving, shown_ids, switch, visiting
from playwright.sync_api import expect
from test_own_models import COUNTER

from explorer import Study


def test_the_catalogue_is_paged_and_filtered_and_leads_to_the_bundle(browser, sample):
    url, study = sample
    with visiting(browser, f"{url}/data") as page:
        expect(page.get_by_text("3,000 bundles")).to_be_visible()
        switch(page, "Catalogue")
        page.get_by_role("button", name="Page 2", exact=True).click()
        expect(page.locator(".wall .card").first).to_have_attribute("data-id", study.dataset.item_ids[40])
        select(page, "Categories", "backpack")
        page.keyboard.press("Escape")
        backpacks = study.dataset.items.query("category == 'backpack'").index.tolist()
        expect(page.locator(".wall img")).to_have_count(len(backpacks))
        assert shown_ids(page.locator(".wall")) == backpacks
        page.locator(".wall .card").first.click()
        expect(page.locator(f'.panels [data-id="{backpacks[0]}"]')).to_be_visible()


def test_another_dataset_is_opened_audited_and_trained_through_a_reload(browser, shop, write, tmp_path):
    pairs = "".join(f"{n},a{n}\n{n},b{n}\n{n},c{n}\n" for n in range(40))
    leaky = write(bundles="bundle_id,item_id\n" + pairs, user_items="user_id,item_id\n" + pairs)
    with serving(tmp_path / "workspace", shop) as url, visiting(browser, f"{url}/data") as page:
        page.get_by_role("button", name="Open another").click()
        choose(page, "A dataset's folder or dataset.toml", str(tmp_path / "nowhere"))
        expect(page.get_by_role("alert")).to_contain_text("does not exist")
        choose(page, "A dataset's folder or dataset.toml", str(leaky))
        expect(page.get_by_text("They would, so strict withholds")).to_be_visible()
        page.keyboard.press("Escape")
        switch(page, "Published")
        expect(page.get_by_text("held-out bundles? Yes")).to_be_visible()

        switch(page, "Train")
        select(page, "Model", "MPCNet (completion)")
        train = page.get_by_role("button", name="Train", exact=True)
        page.get_by_label("epochs", exact=True).fill("many")
        train.click()
        expect(page.get_by_role("alert")).to_contain_text("mpcnet cannot use epochs")
        page.get_by_text("more settings").click()
        for setting in ("epochs", "patience"):
            page.get_by_label(setting, exact=True).fill("1000000")
        train.click()
        expect(page.get_by_text("of at most 1000000")).to_be_visible()
        page.reload()
        expect(page.get_by_text("of at most 1000000")).to_be_visible()
        page.get_by_role("button", name="Cancel training").click()
        expect(page.get_by_text("· cancelled")).to_be_visible()

        page.get_by_label("epochs", exact=True).fill("2")
        page.get_by_label("Name", exact=True).fill("*quick*")
        train.click()
        expect(page.get_by_text("*quick* · done")).to_be_visible()
        go(page, "Complete")
        expect(row_of(page, "*quick*")).to_be_visible()
        go(page, "Data")
        select(page, "Dataset", shop.name)
        expect(page).to_have_url(re.compile(f"data={shop.name}"))
    runs = Study(leaky, "published", workspace=tmp_path / "workspace").runs()
    assert runs[["run", "settings"]].to_numpy().tolist() == [["*quick*", {"epochs": 2}]]


def test_own_models_join_the_rows_and_only_an_object_offers_a_what_if(browser, shop, trained, tmp_path):
    study = Study(shop, workspace=tmp_path / "workspace")
    trained.run("ramen").predict(1).to_csv(tmp_path / "listed.csv", index=False)
    study.add_predictions(tmp_path / "listed.csv")
    (tmp_path / "mine.py").write_text(COUNTER)
    own = f"--own={tmp_path / 'mine.py'}:Counter"
    with serving(study.workspace, shop, own) as url, visiting(browser, url) as page:
        expect(row_of(page, "listed").locator(".card")).to_have_count(1)
        expect(page.locator(".st-key-hidden_ranks")).to_contain_text("beyond 1, unknown")
        row_of(page, "listed").locator(".why").click()
        expect(page.get_by_text("There is no saying why")).to_be_visible()
        page.get_by_role("button", name="Counter:").click()
        expect(page.get_by_text("What each seed does")).to_be_visible()
        switch(page, "Wins")
        expect(page.get_by_role("alert")).to_contain_text("listed lists only its top 1")
        row_of(page, "Counter").locator(".card").first.click()
        expect(row_of(page, "listed")).to_contain_text("offers no what-if")
        expect(row_of(page, "Counter").locator(".cards .card")).to_have_count(10)
        page.goto(f"{url}/?own=1&add=i7")
        expect(row_of(page, "Counter")).to_contain_text("mine.py, line 9")
        expect(page.locator(".panels .card")).to_have_count(1)
        go(page, "Compare")
        expect(page.locator(".st-key-leaderboard tr", has_text="listed")).to_contain_text("unknown")
        page.goto(f"{url}/?split_seed=1")
        expect(page.get_by_text("No completion models yet")).to_be_visible()
