"""The bundle and the item that a tab is looking at, which follow the user from page to page."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from explorer.app.session import open_study
from explorer.app.shelves import Click
from explorer.app.view import go_to, view
from explorer.insight.cases import Case, bundle_case, telling_bundle
from explorer.insight.picking import first_runs
from explorer.study import Study
from explorer.training.run import Run


def current_case(study: Study, opening: Callable[[], Case] | None = None) -> Case:
    """The view's bundle. A tab that has none yet takes `opening`, by default a telling test bundle."""
    dataset, current = study.dataset, view()
    bundle = current.read_one("bundle", dataset.bundle_row, "the bundle")
    if bundle is None and (current.get("bundle") or not current.read_one("own", bool, "")):
        case = opening() if opening else _telling_case(study, *first_runs(study.completion.runs())[:3])
        if current.get("bundle"):
            choose_case(case)
        else:
            _write(case)  # what else a link asks for still holds
        current.change(picked=None if opening else "hits")
        return current_case(study)
    case = Case() if bundle is None else bundle_case(dataset, study.completion.split, bundle)
    added = tuple(item for item in items_in_view(study, "add") if item not in case.given)
    dropped = tuple(item for item in items_in_view(study, "drop") if item in case.given)
    current.read("picked", str, "")
    return replace(case, added=added, dropped=dropped, changed=item_in_view(study, "changed"))


def publish_case() -> None:
    """For a page that shows no bundle, so that the bundle outlasts a reload there too."""
    current = view()
    current.publish(
        **{
            key: current.entries.get(key)
            for key in ("bundle", "own", "add", "drop")
            if key not in current.published
        }
    )


@lru_cache(maxsize=16)
def _telling_case(study: Study, *runs: Run) -> Case:
    split = study.completion.split
    bundle = telling_bundle(split, runs) if len(split.test) else int(split.train_rows[0])
    return bundle_case(study.dataset, split, bundle)


def items_in_view(study: Study, key: str) -> list[int]:
    return view().read(key, lambda text: int(study.dataset.item_rows([text])[0]), "the item")


def item_in_view(study: Study, key: str) -> int | None:
    return next(iter(items_in_view(study, key)), None)


def item_ids(*items: int | None) -> list[str]:
    ids = open_study().dataset.item_ids
    return [ids[item] for item in items if item is not None]


def choose_case(case: Case) -> None:
    _write(case)
    view().change(why=None, picked=None)
    centre_on(None)


def choose_bundle(bundle: int) -> None:
    study = open_study()
    choose_case(bundle_case(study.dataset, study.completion.split, bundle))


def edit_case(case: Case) -> None:
    """Unlike a new bundle, an edit keeps the explanation open, to show what it changed."""
    _write(case)
    centre_on(None)


def add_items(case: Case, items: Iterable[int]) -> None:
    edit_case(replace(case, added=(*case.added, *items), changed=None))


def _write(case: Case) -> None:
    bundle = None if case.bundle is None else open_study().dataset.bundle_ids[case.bundle]
    view().change(
        bundle=bundle,
        own=1 if bundle is None else None,
        add=item_ids(*case.added),
        drop=item_ids(*case.dropped),
        changed=item_ids(case.changed),
    )


def centre_on(item: int | None, partner: int | None = None) -> None:
    """Draw the influence graph around an item, with `partner` among its neighbours; or around none."""
    view().change(item=item_ids(item), partner=item_ids(partner))


def on_item(case: Case, click: Click) -> None:
    """What a click on an item does on any page that has a bundle."""
    if click.action == "why":
        go_to("complete", why=item_ids(click.item), why_run=click.of or view().get("why_run"))
    elif click.action == "add":
        edit_case(case.with_seed(click.item))
    elif click.action == "remove":
        edit_case(case.without_seed(click.item))
    else:
        centre_on(click.item)
