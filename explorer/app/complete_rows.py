"""What each run makes of the current bundle: as a row of photos, a table of ranks and a CSV file."""

from collections.abc import Mapping

import pandas as pd

from explorer.app.grids import Cell, Grid
from explorer.app.shelves import Card, Click, Shelf
from explorer.app.text import rank_text, ranks_text, recall_note
from explorer.evaluation.ranking import Pick
from explorer.evaluation.shortlist import Rules
from explorer.figures.theme import signed
from explorer.insight.cases import Case, Completion
from explorer.insight.labels import item_title
from explorer.study import Study
from explorer.tables import csv_text
from explorer.training.run import Run

NAMED_FALLS = 2
Completions = Mapping[Run, Completion | str]
"""Text where a run has no answer, saying why."""


def model_shelf(
    study: Study,
    run: Run,
    case: Case,
    completion: Completion | str,
    k: int,
    rules: Rules,
    chosen: int | None,
) -> Shelf:
    if isinstance(completion, str):
        return Shelf(run.title, [], notes=[recall_note(run)], empty=completion)
    picks = completion.suggestions
    cards = [_card(run, case, pick, completion.earlier.get(pick.item), rules, chosen) for pick in picks]
    found = sum(pick.item in case.hidden for pick in picks)
    ranks = (
        "" if rules.step_by_step else ranks_text("Hidden", completion.ranking, case.hidden, k, "hidden item")
    )
    return Shelf(
        run.title,
        cards,
        (f"{found} of {len(case.hidden)}" + f" in its {run.depth}" * (run.depth < k))
        * bool(case.hidden and picks),
        found > 0,
        [ranks, _falls(study, completion.fallen) or run.description, recall_note(run)],
        "No item both passes the filters and has any evidence."
        if rules.step_by_step
        else "No item passes the filter.",
        {"Add these": Click("take", of=run.name)} if rules.step_by_step and picks else {},
    )


def _card(run: Run, case: Case, pick: Pick, earlier: Pick | None, rules: Rules, chosen: int | None) -> Card:
    detail = (
        "No evidence: drawn by lot"
        if pick.by_lot
        else ""
        if pd.isna(pick.score)
        else f"Score {signed(pick.score)}"
    )
    move = None
    if earlier and not pick.by_lot:
        move = earlier.rank - pick.rank
        detail += "\nBefore the edit: " + ("no evidence" if earlier.by_lot else f"rank {earlier.rank:,}")
    return Card(
        pick.item,
        "hit" if pick.item in case.hidden else "faint" if pick.by_lot else "plain",
        f"{pick.rank:,}" + " new" * bool(move and earlier and earlier.by_lot),
        detail,
        "add",
        why=not rules.step_by_step or pick.rank == 1,  # later steps were scored for other seeds
        of=run.name,
        move=None if earlier and earlier.by_lot else move,
        chosen=pick.item == chosen,
    )


def _falls(study: Study, fallen: list[Pick]) -> str:
    named = [
        f"{item_title(study.dataset, pick.item, 26)} "
        + ("(no evidence)" if pick.by_lot else f"(now {pick.rank:,})")
        for pick in fallen[:NAMED_FALLS]
    ]
    more = f" and {len(fallen) - NAMED_FALLS} more" * (len(fallen) > NAMED_FALLS)
    return f"Fell out: {', '.join(named)}{more}" * bool(fallen)


def rank_grid(case: Case, completions: Completions, k: int) -> Grid:
    rows = [[Cell(), *(Cell(card=Card(item, "hidden")) for item in case.hidden)]]
    for run, completion in completions.items():
        cells = [Cell("unknown", shade=0, look="faint")] * len(case.hidden)
        if isinstance(completion, Completion):
            cells = [
                Cell(
                    rank_text(completion.ranking, pick, k) + " ✓" * (hit := bool(pick and pick.rank <= k)),
                    shade=0.8 * hit,
                    click=Click("why", item, run.name),
                )
                for item, pick in zip(case.hidden, completion.ranking.find(case.hidden), strict=True)
            ]
        rows.append([Cell(run.title), *cells])
    return rows


def suggestions_csv(study: Study, case: Case, completions: Completions) -> str:
    dataset = study.dataset
    tables = [
        run.table(picks).assign(
            category=[str(dataset.categories[pick.item]) for pick in picks],
            hidden=[pick.item in case.hidden for pick in picks],
            by_lot=[pick.by_lot for pick in picks],
            seeds="; ".join(dataset.item_ids[list(case.seeds)]),
            protocol=study.completion.protocol,
        )
        for run, one in completions.items()
        for picks in [one.suggestions if isinstance(one, Completion) else []]
    ]
    return csv_text(
        pd.concat(tables, keys=[run.name for run in completions], names=["run"]).reset_index("run")
    )
