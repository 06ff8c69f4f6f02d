import time

from explorer import Study
from explorer.background import Job
from explorer.training.request import Request


def start(study, *requests):
    return Job(study, {"data": study.dataset.source, "workspace": study.workspace}, requests)


def test_a_job_trains_the_same_run_and_goes_on_after_a_failure(shop, trained):
    study = Study(shop)
    job = start(
        study, Request.of("mpcnet", 0, None, {"learning_rate": 1e30}), Request.of("mpcnet", 0, None, {})
    )
    job.wait()
    assert [step.state for step in job.steps] == ["failed", "done"]
    assert "lower learning_rate" in job.steps[0].text
    assert study.run("mpcnet").record.test == trained.run("mpcnet").record.test


def test_a_cancel_keeps_what_was_done_and_nothing_else(shop):
    study = Study(shop)
    endless = Request.of("mpcnet", 0, None, {"epochs": 10**6, "patience": 10**6})
    job = start(study, Request.of("popularity", 0, None, {}), endless, Request.of("itemknn", 0, None, {}))
    while job.running and "validation Recall@20" not in job.steps[1].text:
        time.sleep(0.05)
    job.cancel()
    assert [step.state for step in job.steps] == ["done", "cancelled", "cancelled"]
    assert [run.name for run in study.stored_runs()] == ["popularity"]


def test_data_that_changed_meanwhile_is_not_trained_on(shop_copy):
    study = Study(shop_copy)
    with (shop_copy / "bundles.csv").open("a") as file:
        file.write("new,i1\nnew,i80\n")
    job = start(study, Request.of("popularity", 0, None, {}))
    job.wait()
    assert "has changed" in job.steps[0].text
