import json
import os
import shutil
import subprocess
import sys
import time

import optuna
import pytest
from pandas.testing import assert_frame_equal

from explorer import InputError, Study
from explorer.background import Job
from explorer.cli import main
from explorer.models import MODELS, configure
from explorer.models.experiments import Span
from explorer.training import trial_store, tuning
from explorer.training.referee import merit

QUICK = {"epochs": 3}


def stored_trials(url):
    (name,) = optuna.get_all_study_names(url)
    return optuna.load_study(study_name=name, storage=url).trials


def worker(shop, workspace, url, *arguments):
    command = [sys.executable, "-m", "explorer", "tune", shop, "--model", "mpcnet", "--json", *arguments]
    return subprocess.Popen(
        [*command, "--storage", url, "--workspace", workspace],
        stdout=subprocess.PIPE,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )


@pytest.mark.parametrize("model", [name for name, kind in MODELS.items() if kind.config_type.space])
def test_a_space_holds_the_models_candidates_and_leaves_it_no_other_choice(trained, model):
    kind, config = MODELS[model], configure(model, {})
    view = trained.track(kind.task).view(trained.embed(config.encoders()))
    for candidate in kind.candidates(config, view):
        settings = {key: getattr(candidate, key) for key in config.space}
        assert kind.candidates(configure(model, settings), view) == [candidate.model_copy(update=settings)]
        for key, values in config.space.items():
            ends = (values.low, values.high) if isinstance(values, Span) else (min(values), max(values))
            assert ends[0] <= settings[key] <= ends[1]
            assert [getattr(configure(model, {key: end}), key) for end in ends] == list(ends)


def test_the_best_trial_becomes_a_preset_that_trains_to_the_same_validation_score(shop):
    study = Study(shop)
    found = study.tune("mpcnet", trials=5, alpha=0.3, **QUICK)
    trials = found.trials
    assert trials["state"].tolist() == ["complete"] * 5
    assert "alpha" not in trials and trials["learning_rate"].nunique() > 2
    assert trials["learning_rate"][0] == configure("mpcnet", {}).learning_rate
    assert merit(found.valid) == (trials["recall@20"] + trials["ndcg@20"]).max()
    assert study.runs().empty

    run = Study(shop).train("mpcnet", preset=found.preset)
    assert (run.name, run.record.valid) == ("mpcnet-preset=tuned", found.valid)
    assert (run.record.config["alpha"], run.record.config["epochs"]) == (0.3, 3)
    with pytest.raises(InputError, match="mpcnet has no preset 'tuned'"):
        Study(shop, split_seed=1).train("mpcnet", preset="tuned")

    job = Job(
        study, {"data": shop}, [study.trainer.request("mpcnet", 1, None, {"preset": "tuned", "dim": 8})]
    )
    job.wait()
    assert study.run("mpcnet-dim=8-preset=tuned-seed1").record.config == run.record.config | {"dim": 8}


def test_tuning_never_reads_the_test_part(shop):
    study = Study(shop)
    assert study.completion.store.folder  # named before the test part is cut down to its length
    object.__setattr__(study.completion.split, "test", range(len(study.completion.split.test)))
    assert len(study.tune("trans", trials=2, **QUICK).trials) == 2


def interrupt(*_, **__):
    raise KeyboardInterrupt


def test_a_stopped_search_goes_on_as_a_whole_one_would(shop, tmp_path, monkeypatch):
    study = Study(shop)
    study.tune("mpcnet", trials=4, **QUICK)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tuning, "fit", interrupt)
        study.tune("mpcnet", trials=8, **QUICK)
    resumed = study.tune("mpcnet", trials=8, **QUICK)
    whole = Study(shop, workspace=tmp_path / "other").tune("mpcnet", trials=8, **QUICK)
    assert_frame_equal(resumed.trials.drop(columns="trial"), whole.trials.drop(columns="trial"))
    assert len(stored_trials(f"sqlite:///{study.workspace / 'tuning.db'}")) == 9


def test_an_interrupted_candidate_is_tried_again(shop, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tuning, "fit", interrupt)
        Study(shop).tune("ramen", trials=1, **QUICK)
    assert Study(shop).tune("ramen", trials=1, **QUICK).trials["graph_layers"].tolist()[0] == 1


def test_trials_that_trail_are_pruned_early_and_diverged_ones_never_win(shop):
    trials = Study(shop).tune("mpcnet", trials=12, epochs=20, patience=20).trials
    pruned = trials[trials["state"] == "pruned"]
    assert pruned["epochs"].between(tuning.SAFE_EPOCHS, 19).any()
    assert pruned["recall@20"].isna().all() and pruned["trial"].min() >= tuning.WHOLE_TRIALS
    with pytest.raises(InputError, match="kept a finite loss"):
        Study(shop).tune("mpcnet", trials=2, learning_rate=1e30)


def test_two_workers_with_workspaces_of_their_own_share_one_search(shop, tmp_path):
    url, arguments = f"sqlite:///{tmp_path / 'shared.db'}", ["--trials", "24", "--set", "epochs=9"]
    workers = [worker(shop, tmp_path / name, url, *arguments) for name in ("first", "second")]
    (first,), (second,) = (json.loads(one.communicate()[0]) for one in workers)
    trials = stored_trials(url)
    assert len(trials) in (24, 25)
    assert len({trial.user_attrs["worker"] for trial in trials}) == 2
    assert len({json.dumps(trial.params) for trial in trials}) >= len(trials) - 1
    assert first["settings"] == second["settings"] or len(first["trials"]) != len(second["trials"])
    for name, result in (("first", first), ("second", second)):
        run = Study(shop, workspace=tmp_path / name).train("mpcnet", preset="tuned")
        assert result["settings"].items() <= run.record.config.items()


def test_the_trial_of_a_killed_worker_is_replaced(shop, tmp_path, monkeypatch):
    url, endless = f"sqlite:///{tmp_path / 'shared.db'}", {"epochs": 10**6, "patience": 10**6}
    with worker(shop, tmp_path / "lost", url, "--set", *(f"{key}={n}" for key, n in endless.items())) as lost:
        while lost.poll() is None and not (tmp_path / "lost" / "datasets").exists():
            time.sleep(0.1)
        time.sleep(1)
        while lost.poll() is None and not has_an_epoch(url):
            time.sleep(0.1)
        lost.kill()
    real_fit = tuning.fit
    monkeypatch.setattr(trial_store, "GRACE_SECONDS", 1)
    monkeypatch.setattr(
        tuning, "fit", lambda kind, config, **rest: real_fit(kind, config.model_copy(update=QUICK), **rest)
    )
    assert len(Study(shop).tune("mpcnet", trials=1, storage=url, **endless).trials) == 1
    assert [trial.state.name for trial in stored_trials(url)] == ["FAIL", "COMPLETE"]


def has_an_epoch(url):
    with trial_store.open_search(url, "probe", optuna.pruners.NopPruner()):
        optuna.delete_study(study_name="probe", storage=url)
    return optuna.get_all_study_names(url) and any(trial.last_step for trial in stored_trials(url))


def test_a_preset_never_changes_under_its_runs(shop):
    study = Study(shop)
    names = [study.tune("ease", 3, name="Mine", most_items=most).preset for most in (100, 200, 100)]
    assert names == ["mine", "mine-2", "mine"]
    assert study.tune("bunca", 1, name="youshu", epochs=1).preset == "youshu-2"
    study.train("ease", preset="mine")
    shutil.rmtree(study.workspace / "presets")
    assert study.tune("ease", 3, name="mine", most_items=200).preset == "mine-2"
    assert study.tune("ease", 3, name="mine", most_items=100).preset == "mine"
    (path,) = study.workspace.glob("presets/*/ease/mine.json")
    path.write_text('{"format_version": 1, "settings": {}}')
    with pytest.raises(InputError, match="'mine' has changed since runs were trained"):
        study.train("ease", seed=1, preset="mine")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "is not valid JSON"),
        ("{}", "should hold a format_version"),
        ('{"format_version": 1, "settings": {"alfa": 1}}', "is damaged. ease cannot use alfa"),
        ('{"format_version": 99}', "needs a newer Bundle Explorer"),
    ],
)
def test_an_unreadable_preset_is_named_and_spoils_no_other(shop, content, message):
    study = Study(shop)
    study.tune("ease", 1)
    (path,) = study.workspace.glob("presets/*/ease/tuned.json")
    path.with_name("other.json").write_text(content)
    with pytest.raises(InputError, match=f"other.json {message}"):
        study.train("ease", preset="other")
    assert study.train("ease", preset="tuned").record.settings == {"preset": "tuned"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--model ease popularity", "popularity has no settings to tune"),
        ("--model ease --set penalty=3", "ease has no settings left to tune"),
        ("--model ease --trials 0", "number of trials must be a whole number"),
        ("--model ease --name ../up", "A preset's name has up to 40"),
        ("--model bunca --set preset=youshu", "Tuning starts from no preset"),
        ("--model ease --storage tuning.db", "must be a database URL"),
        ("--model ease --storage nothing://me:secret@/db", "nothing://me:***@/db cannot be used"),
        ("--model ease --storage sqlite:///missing/folder/tuning.db", "unable to open database file"),
    ],
)
def test_what_cannot_be_tuned_is_refused_by_its_cause(
    shop, capsys, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    assert main(["tune", str(shop), *arguments.split()]) == 2
    error = capsys.readouterr().err
    assert message in error and "secret" not in error
    assert not list(tmp_path.glob("workspace/presets/**/*.json"))
