"""A shop's own files: every format reads alike, and `init` finds the columns."""

import json
import zipfile

import pandas as pd
import pytest
from PIL import Image
from test_readers import BUNDLES, PAIRS, pairs

from explorer import InputError, Study, limits
from explorer.cli import main
from explorer.data.photos import open_photo
from explorer.data.readers import read_dataset
from explorer.data.readers.description import Description
from explorer.importing import keep_uploads

TABLE = pd.DataFrame(sorted(PAIRS), columns=["Bundle ID", "item_id"])
SKUS = [f"{number:03}" for number in range(60)]
LINES = pd.DataFrame(
    [(f"A{order}", SKUS[(order * 7 + step) % 60]) for order in range(50) for step in range(3)],
    columns=["Order No", "SKU"],
)
PRODUCTS = pd.DataFrame(
    {
        "Weight": range(60),
        "SKU": SKUS,
        "Product Name": [f"Thing {sku}" for sku in SKUS],
        "Product Type": "hat",
    }
)


@pytest.fixture
def init(capsys):
    def run(folder, *options):
        assert main(["init", str(folder), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["toml"]

    return run


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("bundles.tsv", lambda path: TABLE.to_csv(path, sep="\t", index=False)),
        ("bundles.parquet", TABLE.to_parquet),
        ("bundles.xlsx", lambda path: TABLE.to_excel(path, index=False, startrow=3, startcol=1)),
        (
            "bundles.parquet",
            TABLE.groupby("Bundle ID")["item_id"].agg(list).reset_index(name="items").to_parquet,
        ),
        ("bundles.csv", lambda path: path.write_text("bundle_id,items\nb1,007|NA\nb2,1e5 | 007|\n")),
        ("bundles.csv", lambda path: path.write_text("bundle_id;Item IDs\nb1;007, NA\nb2;1e5,007\n")),
        ("bundles.csv", lambda path: path.write_text("bundle_id,items\nb1,007 NA\nb2,1e5  007\n")),
        (
            "bundles.csv",
            lambda path: path.write_text("bundle_id,items\nb1,\"['007', 'NA']\"\nb2,\"['1e5', '007']\"\n"),
        ),
    ],
)
def test_every_format_gives_the_same_bundles(tmp_path, name, save):
    save(tmp_path / name)
    assert pairs(read_dataset(tmp_path)) == PAIRS


def test_an_id_that_excel_stored_as_a_number_matches_and_keeps_its_text(write):
    folder = write(
        bundles="bundle_id,item_id\nb,007\nb,17\nb,1e5\nb,4006381333931\n",
        user_items="user_id,item_id\nu,17.0\n",
    )
    pd.DataFrame({"item_id": [7, 17.0, 1e5, 4006381333931], "title": list("abcd")}).to_excel(
        folder / "items.xlsx", index=False
    )
    dataset = read_dataset(folder)
    assert dataset.items["title"].to_dict() == {"007": "a", "17": "b", "1e5": "c", "4006381333931": "d"}
    assert dataset.item_ids[dataset.user_items.indices].tolist() == ["17"]
    assert "'7 as 007'" in " ".join(dataset.notes)


def test_two_spellings_in_one_file_are_two_items(write):
    dataset = read_dataset(write(bundles="bundle_id,item_id\nb,007\nb,7\n", items="item_id,title\n7,seven\n"))
    assert dataset.items["title"].to_dict() == {"7": "seven", "007": ""}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"bundles.csv": BUNDLES + "b3,4.00638E+12\n"},
            "row 6: item_id is 4.00638E.12. A spreadsheet has rounded",
        ),
        ({"bundles.csv": (BUNDLES + "b3,é\n").encode("cp1252")}, "bundles.csv, row 6: this is not utf-8"),
        ({"bundles.csv": "bundle_id,items\nb1,a|b\nb2,|\n"}, "row 3: a bundle needs an id and an item"),
        ({"bundles.xlsx": BUNDLES}, "is no Excel workbook"),
        ({"bundles.parquet": BUNDLES}, "is no Parquet file"),
        ({"bundles.csv": BUNDLES, "bundles.tsv": BUNDLES}, "has both"),
        ({"count.json": '{"#U": 1, "#B": 1, "#I": 1000000000000}'}, "the limit is 20,000,000"),
        (
            {"bundles.csv": "bundle_id,item_id\n" + "".join(f"all,{n}\n" for n in range(5001))},
            "5,001 items are in bundle 'all'",
        ),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(write, files, message):
    with pytest.raises(InputError, match=message):
        read_dataset(write(files))


def test_a_file_or_a_graph_beyond_its_limit_is_refused(shop, monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_ARROWS", 100)
    with pytest.raises(InputError, match="arrows are in the graph at a count of 1; the limit is 100"):
        Study(shop).train("mpcnet", min_count=1)
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    with pytest.raises(InputError, match=r"bytes are in .*bundles.csv; the limit is 100"):
        Study(shop)


def test_photos_are_upright_on_white_whatever_their_mode(tmp_path):
    def saved(name, image, **options):
        image.save(tmp_path / name, **options)
        return open_photo(tmp_path / name)

    for name in ("clear.png", "clear.webp"):
        assert saved(name, Image.new("RGBA", (8, 8), (0, 0, 0, 0))).getpixel((4, 4)) == (255, 255, 255)
    assert saved("palette.png", Image.new("P", (8, 8)), transparency=0).getpixel((4, 4)) == (255, 255, 255)
    assert saved("print.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0))).getpixel((4, 4)) == pytest.approx(
        (255, 0, 0), abs=3
    )
    exif = Image.Exif()
    exif[0x0112] = 6
    assert saved("turned.jpg", Image.new("RGB", (20, 10)), exif=exif).size == (10, 20)
    assert saved("huge.png", Image.new("1", (9000, 9000))) is None


def test_init_finds_a_shops_columns_and_its_photos_by_id(write, init):
    buyers = LINES.assign(**{"Order No": LINES["Order No"].str[-1]}).rename(columns={"Order No": "Customer"})
    tables = {
        "export/orders.csv": LINES.assign(Qty=1),
        "export/history.csv": buyers,
        "export/stock.csv": PRODUCTS,
    }
    folder = write(
        {name: table.to_csv(index=False, sep=";") for name, table in tables.items()} | {"pics/007.jpg": ""}
    )
    before = sorted(folder.rglob("*"))
    dataset = read_dataset(init(folder))
    assert pairs(dataset) == set(LINES.itertuples(index=False, name=None))
    assert dataset.items.loc["007", ["title", "category", "image"]].tolist() == [
        "Thing 007",
        "hat",
        "007.jpg",
    ]
    assert (len(dataset.user_ids), bool(dataset.photo(7)), sorted(folder.rglob("*"))) == (10, True, before)


def test_init_reads_order_lines_that_describe_their_items(write, init):
    folder = write(sales=LINES.merge(PRODUCTS).assign(**{"Order Date": "today"}).to_csv(index=False))
    dataset = read_dataset(init(folder))
    assert (len(dataset.bundle_ids), dataset.items.loc["007", "title"]) == (50, "Thing 007")


def test_init_reads_a_workbook_with_a_row_for_each_bundle(tmp_path, init):
    (folder := tmp_path / "shop").mkdir()
    looks = LINES.groupby("Order No")["SKU"].agg(", ".join).rename_axis("Look").reset_index(name="Pieces")
    with pd.ExcelWriter(folder / "all.xlsx") as book:
        PRODUCTS.assign(SKU=range(60)).to_excel(book, sheet_name="Range", index=False)
        looks.to_excel(book, sheet_name="Looks", index=False, startrow=2)
    dataset = read_dataset(init(folder))
    assert pairs(dataset) == set(LINES.itertuples(index=False, name=None))
    assert dataset.items.loc["007", "title"] == "Thing 007"


@pytest.mark.parametrize(
    "orders",
    [
        LINES.assign(Coupon="").to_csv(index=False),
        LINES.assign(Note="ring\ntwice, please").to_csv(),
        LINES.assign(**{"Order status": "paid"}).iloc[:, ::-1].to_csv(index=False),
        LINES.set_axis(["Name", "Lineitem sku"], axis=1).assign(Email="a@b.c").to_csv(index=False),
        "Orders, March, 2026\n" + LINES.to_csv(index=False, sep=";") + "Total;150\n",
    ],
    ids=["empty column", "line breaks", "status", "order name", "title and total"],
)
def test_init_finds_the_header_and_the_order_among_other_rows_and_columns(write, init, orders):
    dataset = read_dataset(init(write(orders=orders, range=PRODUCTS.to_csv(index=False) + "Total,,,\n")))
    assert (pairs(dataset), len(dataset.items)) == (set(LINES.itertuples(index=False, name=None)), 60)


def test_init_takes_neither_customers_nor_orders_for_the_catalogue(write, init):
    ids = pd.DataFrame({"id": range(150)})
    tables = {
        "customers": ids.assign(name=[f"Buyer {n}" for n in range(150)], email=ids["id"]),
        "orders": ids[:50].assign(customer_id=7),
        "order_items": ids.assign(order_id=ids["id"] // 3, product_id=LINES["SKU"].astype(int)),
        "products": ids[:60].assign(name=PRODUCTS["Product Name"]),
    }
    dataset = read_dataset(init(write(**{name: one.to_csv(index=False) for name, one in tables.items()})))
    assert (len(dataset.items), len(dataset.bundle_ids), dataset.titles[7]) == (60, 50, "Thing 007")


def test_init_counts_lines_with_no_item_but_refuses_one_with_no_order(write, init, capsys):
    folder = write(orders=LINES.to_csv(index=False) + "A1,\nA2,\n")
    assert read_dataset(init(folder)).notes == (
        "Rows of orders.csv with no sku, left out: 2 ('152', '153').",
    )
    assert main(["init", str(write(orders=LINES.to_csv(index=False) + ",007\n"))]) == 2
    assert "row 152: order_no is empty" in capsys.readouterr().err


def test_photos_are_found_by_the_id_with_a_view_or_as_a_folder(write, init):
    names = ["pics/001_2.jpg", "pics/001_1.jpg", "pics/002/front.png", "pics/003.png", "pics/003-1.png"]
    folder = write(dict.fromkeys([*names, "pics/004-100.png"], ""), orders=LINES.to_csv(index=False))
    images = read_dataset(init(folder)).items["image"]
    assert images[images != ""].to_dict() == {"001": names[1], "002": names[2], "003": names[3]}


def test_a_named_table_gets_its_columns_guessed_and_an_unused_one_is_told(write, capsys):
    folder = write(orders=LINES.to_csv(index=False), more=LINES[:90].to_csv(index=False))
    assert main(["init", str(folder), "--json", "--set", "bundles.file=more.csv"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["bundles"] == 30 and result["notes"][0].startswith("Not used: 'orders.csv'")


def test_a_guess_is_corrected_and_the_earlier_toml_is_kept(write, init, tmp_path):
    folder = write(a=LINES.to_csv(index=False), b=PRODUCTS.to_csv(index=False))
    first, second = init(folder), init(folder, "--set", "items.title=Weight")
    assert first == second and read_dataset(second).items.loc["007", "title"] == "7"
    assert Description.read(next(tmp_path.rglob("earlier-1.toml"))).items["title"] == "product_name"


def test_init_says_what_it_found_where_nothing_looks_like_bundles(write, capsys):
    assert main(["init", str(write(b=PRODUCTS.to_csv(index=False)))]) == 2
    assert "b.csv has 'weight', 'sku'" in capsys.readouterr().err


def test_init_reads_mangos_raw_export(real_data, init):
    dataset = read_dataset(init(real_data / "mango"))
    assert (len(dataset.items), len(dataset.bundle_ids), dataset.bundle_items.nnz > 40_000) == (
        9222,
        7842,
        True,
    )
    assert dataset.photo(0) and "Bottoms" in dataset.category_names


def test_uploads_stay_in_their_folder(tmp_path):
    def zipped(name):
        with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
            archive.writestr(name, "x")
        return {"photos.zip": (tmp_path / "photos.zip").read_bytes(), "../../a.csv": b""}

    folder = keep_uploads(tmp_path / "w", zipped("pics/1.jpg"))
    assert {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")} == {"a.csv", "pics/1.jpg"}
    with pytest.raises(InputError, match="outside its folder"):
        keep_uploads(tmp_path / "w", zipped("../../../escaped.txt"))
    assert list(folder.parent.iterdir()) == [folder] and not list(tmp_path.rglob("escaped.txt"))
