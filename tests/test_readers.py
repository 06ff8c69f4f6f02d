import json

import pytest
import torch

from explorer import InputError, Study
from explorer.data.feature_files import read_ready_made
from explorer.data.readers import read_dataset
from explorer.data.sparse import entries

BUNDLES = "bundle_id,item_id\nb1,007\nb1,NA\nb2,1e5\nb2,007\n"
PAIRS = {("b1", "007"), ("b1", "NA"), ("b2", "1e5"), ("b2", "007")}
CLHE = {
    "count.json": '{"#U": 2, "#B": 3, "#I": 5, "other": 1}',
    "bi_train.txt": "0, 0, 1, 2\n",
    "bi_valid_input.txt": "1, 1\n",
    "bi_valid_gt.txt": "1, 3\n",
    "bi_test_input.txt": "2, 4, 0\r\n",
    "bi_test_gt.txt": "2, 2",
    "ui_full.txt": "0, 1, 1, 3\n1\n",
}


def pairs(dataset):
    bundles, items = entries(dataset.bundle_items)
    return set(zip(dataset.bundle_ids[bundles], dataset.item_ids[items], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        BUNDLES,
        "\ufeff" + BUNDLES.replace("\n", "\r\n"),
        BUNDLES.replace("\n", "\r"),
        "sep=;\n" + BUNDLES.replace(",", ";"),
        BUNDLES.replace(",", "\t"),
        BUNDLES.replace("bundle_id,item_id", " Bundle ID , Item-Id"),
        'Export of "outfits, all\n\n' + BUNDLES,
        BUNDLES.replace("b2,1e5", "\n,\n  \nb2 , 1e5 "),
        BUNDLES.replace("\n", ",,\n"),
        BUNDLES + BUNDLES,
    ],
    ids=[
        "clean",
        "Windows",
        "CR",
        "semicolons",
        "tabs",
        "header",
        "title",
        "blanks",
        "empty columns",
        "joined",
    ],
)
def test_files_as_people_save_them_read_like_a_clean_one(write, text):
    assert pairs(read_dataset(write(bundles=text))) == PAIRS


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bundles.csv": ""}, "is empty"),
        ({"bundles.csv": "bundle_id,item_id\n"}, "has no bundles"),
        ({"bundles.csv": "outfit,sku\n1,2\n"}, "needs a header with the columns 'bundle_id', 'item_id'"),
        ({"bundles.csv": "Title\n\n" + BUNDLES + "b3,\n"}, "row 8: item_id is empty"),
        ({"bundles.csv": "Title\n" + BUNDLES + "b3,1,2\n"}, "Expected 2 fields in line 7"),
        ({"bundles.csv": "bundle_id,item_id,Item ID\n1,2,3\n"}, "two columns called 'item_id'"),
        ({"bundles.csv": (BUNDLES + "b3,é\n").encode("cp1252")}, "not utf-8 text"),
        ({"bundles.csv": BUNDLES, "items.csv": "item_id,title\nNA,a\nNA,b\n"}, "row 3: item 'NA' is already"),
        ({"bundles.csv": BUNDLES, "dataset.toml": "nmae = 'x'"}, "nmae: no such setting"),
        ({"bundles.csv": BUNDLES, "dataset.toml": "name ="}, "not valid TOML"),
        ({"bundles.csv": BUNDLES, "dataset.toml": "[bundles]\ngroup = 'client'"}, "no column 'client'"),
        ({"bundles.csv": BUNDLES, "dataset.toml": "[items]\nfile = 'gone.csv'"}, "gone.csv cannot be read"),
        ({"bundles.csv": BUNDLES, "dataset.toml": "root = '..'"}, "lies outside"),
        ({"notes.txt": ""}, "is not a dataset"),
        (CLHE | {"count.json": '{"#U": 2}'}, "whole number under '#B'"),
        (CLHE | {"bi_train.txt": "\n0, 1, 5\n"}, "line 2: 5 is not"),
        (CLHE | {"bi_train.txt": "0, 1, x\n"}, "line 1: 'x' is not a row number"),
        (CLHE | {"bi_train.txt": "0, 1\n2, 3, 4\n"}, "bundle '2' is in bi_test"),
        (CLHE | {"item_info.json": '{"9": {}}'}, "item numbers below 5"),
    ],
)
def test_bad_input_is_refused_with_its_cause(write, files, message):
    with pytest.raises(InputError, match=message):
        read_dataset(write(files))


def test_an_accented_id_matches_however_it_is_composed(write):
    dataset = read_dataset(write(bundles="bundle_id,item_id\nb,cafe\u0301\n", items="item_id\ncaf\xe9\n"))
    assert (len(dataset.items), dataset.item_rows(["cafe\u0301"]).tolist()) == (1, [0])


def test_nothing_is_dropped_in_silence(write):
    folder = write(
        bundles=BUNDLES + "b2,007\nb3,NA\n",
        items='item_id,title,Colour,image\n007,"Coat, ""long""",red,gone.png\nspare,Hat,,\n',
        user_bundles="user_id,bundle_id\nu1,b1\nu2,b9\n",
    )
    study = Study(folder)
    assert study.dataset.items.loc["007", ["title", "colour"]].tolist() == ['Coat, "long"', "red"]
    report = study.inspect()
    assert [report[key] for key in ("items", "bundles", "users", "one_item_bundles")] == [4, 3, 2, 1]
    notes = " ".join(report["notes"])
    for expected in (
        "id alone: 2 ('1e5', 'NA')",
        "left out: 1 ('b9')",
        "counted once: 1",
        "without a photo: 1",
    ):
        assert expected in notes


def test_a_named_toml_maps_columns_and_may_live_elsewhere(write, tmp_path):
    write({"o.csv": "Look;SKU\n1;é\n1;b\n".encode("cp1252"), "p.csv": b"SKU;Name;Title\n\xe9;Coat;Ms\n"})
    toml = tmp_path / "mine.toml"
    toml.write_text(
        'root = "data"\nencoding = "cp1252"\n[bundles]\nfile = "o.csv"\nbundle_id = "Look"\nitem_id = "SKU"\n'
        '[items]\nfile = "p.csv"\nitem_id = "SKU"\ntitle = "Name"\n'
    )
    dataset = read_dataset(toml)
    assert pairs(dataset) == {("1", "é"), ("1", "b")}
    assert dataset.items.loc["é", "title"] == "Coat"


def test_photos_outside_the_folder_are_not_read(write, tmp_path):
    (tmp_path / "secret.png").touch()
    items = f"item_id,image\n007,pics\\a.png\nNA,../secret.png\n1e5,{tmp_path / 'secret.png'}\n"
    dataset = read_dataset(write({"pics/a.png": ""}, bundles=BUNDLES, items=items))
    assert [bool(dataset.photo(row)) for row in dataset.item_rows(["007", "NA", "1e5"])] == [
        True,
        False,
        False,
    ]


def test_search_reads_ids_titles_and_attributes_literally(write):
    items = "item_id,title,colour\n007,Coat (NA) 50%,red\nNA,Red hat,\n1e5,Hat,blue\n"
    dataset = read_dataset(write(bundles=BUNDLES, items=items))
    found = {
        words: dataset.item_ids[dataset.search(words)].tolist()
        for words in ("NA", "red", "hat BLUE", "(", ".*")
    }
    assert found == {"NA": ["NA", "007"], "red": ["NA", "007"], "hat BLUE": ["1e5"], "(": ["007"], ".*": []}


def test_search_puts_whole_words_first(write):
    dataset = read_dataset(write(bundles=BUNDLES, items="item_id,title\nNA,Tailored coat\n1e5,Red hat\n"))
    assert dataset.item_ids[dataset.search("red")].tolist() == ["1e5", "NA"]


def test_clhe_layout(write):
    info = {
        "0": {"id": "A-1", "title": "衬衫 &amp; tie", "cate_id": 7, "pic": "//host/a.jpg"},
        "1": {"pic": "x.png"},
    }
    dataset = read_dataset(write(CLHE | {"item_info.json": json.dumps(info), "images/0.jpg": ""}))
    assert dataset.items.loc["0", ["id", "title", "category", "image"]].tolist() == [
        "A-1",
        "衬衫 & tie",
        "7",
        "images/0.jpg",
    ]
    assert dataset.user_items.toarray().tolist() == [[0, 1, 0, 1, 0], [0] * 5]
    test = dataset.supplied_split.test
    assert (test.owners.tolist(), test.seeds.indices.tolist(), test.targets.indices.tolist()) == (
        [2],
        [0, 4],
        [2],
    )


def test_pt_features_load_as_plain_tensors_only(write):
    folder = write(CLHE)
    path, ids = folder / "content_feature.pt", read_dataset(folder).item_ids
    torch.save(torch.arange(15.0).reshape(5, 1, 3), path)
    assert read_ready_made(path, ids)[1].tolist() == [3, 4, 5]
    for content, message in [
        (torch.ones(4, 3), "4 rows of features for 5 items"),
        (torch.full((5, 3), torch.nan), "NaN"),
        (torch.ones(5), "shape"),
        (folder, "more than a plain tensor"),
    ]:
        torch.save(content, path)
        with pytest.raises(InputError, match=message):
            read_ready_made(path, ids)


def test_crosscbr_layout(write):
    files = {
        "Books_data_size.txt": "2\t2\t3\r\n",
        "bundle_item.txt": "0\t0\r\n0\t2\r\n1\t1",
        "user_item.txt": "1\t2\n",
        "user_bundle_train.txt": "0\t0\n",
        "user_bundle_tune.txt": "",
        "user_bundle_test.txt": "1\t1\n",
    }
    dataset = read_dataset(write(files))
    assert pairs(dataset) == {("0", "0"), ("0", "2"), ("1", "1")}
    assert dataset.user_bundles.toarray().tolist() == [[1, 0], [0, 1]]
    with pytest.raises(InputError, match="line 1: expected 2 numbers"):
        read_dataset(write({"user_item.txt": "1\t2\t1\n"}))


def test_bundlerec_layout(write):
    folder = write(
        bundle_item="bundle ID,item ID\n0,900\n0,17\n",
        item_titles="item ID,titles\n17,Red &amp; White\n900,Chips\n",
        item_categories='item ID,categories\n17,"[[Food,Coffee, Tea & Cocoa],[Other,Path]]"\n',
        user_item="user ID,item ID,timestamp\n5,17,1\n5,17,2\n",
        user_bundle="user ID,bundle ID,timestamp\n5,0,1\n",
    )
    dataset = read_dataset(folder)
    assert dataset.items.loc["17", ["title", "category"]].tolist() == ["Red & White", "Coffee, Tea & Cocoa"]
    assert (dataset.layout, dataset.user_items.data.tolist()) == ("BundleRec", [1])
