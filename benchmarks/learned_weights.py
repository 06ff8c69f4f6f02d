"""What the item weights of a dataset's stored runs have learned: the figures in docs/results.md.

python benchmarks/learned_weights.py DATA [--workspace DIR]
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pandas as pd

from explorer import Study
from explorer.cli.options import add_study_options
from explorer.insight.influence import STRONG_WEIGHT, Influence, edge_weights, other_seeds


def planted_directions(study: Study, influence: Influence, pulls: Path) -> dict[str, int]:
    """Of the planted pulls that the graph links, how many have the stronger arrow leaving the anchor."""
    anchors, accessories = (study.dataset.item_rows(ids) for _, ids in pd.read_csv(pulls, dtype=str).items())
    weights = influence.as_matrix(influence.weights)
    out, back = weights[accessories, anchors], weights[anchors, accessories]
    linked = influence.as_matrix(np.ones_like(influence.weights))[accessories, anchors] > 0
    of_anchor, of_accessory = influence.degrees[anchors], influence.degrees[accessories]
    verdicts = {
        "pulls_linked": linked,
        "by_lift": out * of_accessory > back * of_anchor,
        "by_weight": out > back,
        "by_even_weights": of_anchor > of_accessory,
        "by_fewer_neighbours": of_anchor < of_accessory,
    }
    return {name: int((right & linked).sum()) for name, right in verdicts.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_study_options(parser)
    study = Study(**vars(parser.parse_args()))
    runs, pulls = study.stored_runs(), study.dataset.source / "planted_pulls.csv"
    rows = []
    for run in runs:
        for at, edges in enumerate(edge_weights(run)):
            influence = Influence(edges)
            effect = influence.degree_effect
            others = [Influence(edge_weights(other)[at]) for other in other_seeds(run, runs)]
            rows.append(
                {
                    "run": run.name,
                    "graph": edges.name,
                    "min_count": edges.min_count,
                    "arrows": len(influence.weights),
                    "solid": int((influence.weights >= STRONG_WEIGHT).sum()),
                    **dict(zip(["lift_p10", "lift_p90"], influence.lift_range or (), strict=False)),
                    "degree_explains": effect and effect.explained,
                    "agreement": " ".join(f"{influence.agreement(other) or np.nan:.2f}" for other in others),
                    **(planted_directions(study, influence, pulls) if pulls.is_file() else {}),
                }
            )
    print(pd.DataFrame(rows).round(3).to_string(index=False))


if __name__ == "__main__":
    main()
