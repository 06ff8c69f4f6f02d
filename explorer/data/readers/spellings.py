"""One id that two files spell differently, because a spreadsheet took it for a number in one of them."""

from collections.abc import Sequence
from decimal import Decimal

import pandas as pd

NUMBER = r"[0-9]{1,20}(\.0+|[eE]\+?[0-9]{1,2})?"


def respellings(columns: Sequence[pd.Series[str]]) -> dict[str, str]:
    """From such spellings as `7` and `7.0` to the one that is text, such as `007`.

    Where any one column holds two spellings of a number, they are two ids, and stay so.
    """
    distinct = [pd.Series(column.unique(), dtype=str) for column in columns]
    numbers = [one[one.str.fullmatch(NUMBER)] for one in distinct]
    if all(one.str.fullmatch("0|[1-9][0-9]*").all() for one in numbers):
        return {}
    spellings = (
        pd.concat(numbers, keys=range(len(numbers)), names=["column"]).rename("id").reset_index("column")
    )
    spellings["value"] = [str(int(Decimal(one))) for one in spellings["id"]]
    apart = spellings["value"][spellings.duplicated(["column", "value"])]
    spellings = spellings[~spellings["value"].isin(apart)].drop_duplicates("id")
    as_number = spellings["id"].str.replace(r"\.0+$", "", regex=True) == spellings["value"]
    texts = spellings[~as_number].drop_duplicates("value", keep=False)
    # With no text among them, the plain number stands for `7.0`.
    plain = spellings[
        (spellings["id"] == spellings["value"]) & ~spellings["value"].isin(spellings["value"][~as_number])
    ]
    kept = pd.concat([texts, plain]).set_index("value")["id"].to_dict()
    pairs = spellings[as_number][["id", "value"]].to_numpy()
    return {one: kept[value] for one, value in pairs if kept.get(value, one) != one}


def respelled(ids: pd.Series[str], spellings: dict[str, str]) -> pd.Series[str]:
    return ids.map(spellings).fillna(ids).astype(str) if spellings else ids
