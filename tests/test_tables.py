"""One table, saved in many ways, is read as that table; a damaged one gets its line and column."""

import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference import compare, read_table, sheet
from reference.cells import as_number

N = 40
RNG = np.random.default_rng(0)
AGE = RNG.integers(20, 60, N)
PAY = RNG.integers(50_000, 9_000_000, N) / 100
GAIN = RNG.integers(-99, 99, N) / 100
CITY = np.array(["New York", "Paris", "Zürich"])[np.arange(N) % 3]
ILL = np.arange(N) % 5 == 2
X = np.column_stack([AGE, PAY, GAIN, CITY[:, None] == np.unique(CITY)])
HEADER = ["age", "pay", "gain", "city", "outcome"]
ROWS = [
    [str(cell) for cell in row]
    for row in zip(AGE, PAY, GAIN, CITY, np.where(ILL, "ill", "well"), strict=True)
]


def saved(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def respelt(spell, *columns):
    body = [[spell(cell) if j in columns else cell for j, cell in enumerate(row)] for row in ROWS]
    return [HEADER, *body]


def with_cell(line, column, cell, rows=(HEADER, *ROWS)):
    rows = [list(row) for row in rows]
    rows[line - 1][column - 1] = cell
    return saved(rows)


def with_first(name, cells):
    return saved([[*name, *HEADER], *([c, *row] for c, row in zip(cells, ROWS, strict=False))])


def german(cell):
    return f"{float(cell):,.2f}".translate({ord(","): ".", ord("."): ","})


def commas(cell):
    return cell.replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, name="table.csv", **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, *arguments, **settings)

    return read


CLEAN, BARE = saved(), saved(ROWS)
SAME = {
    "clean": CLEAN,
    "no header": BARE,
    "byte-order mark": "\ufeff" + CLEAN,
    "byte-order mark, no header": "\ufeff" + BARE,
    "gzipped": gzip.compress(CLEAN.encode()),
    "Windows line ends": saved(lineterminator="\r\n"),
    "doubled line ends": saved(lineterminator="\r\r\n"),
    "old Mac line ends": saved(lineterminator="\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "spaces": saved(delimiter=" "),
    "aligned": "  " + saved(delimiter=" ").replace(" ", "   ").replace("\n", " \n\t"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "padded": CLEAN.replace(",", " , "),
    "padded quotes": saved(quoting=csv.QUOTE_ALL).replace(",", " , ").replace("\n", " \n"),
    "single quotes": saved(respelt("'{}'".format, 0, 3, 4)),
    "numbers kept as text": saved(respelt('="{}"'.format, 0)),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "delimiter after every row": saved(lineterminator=",,\n"),
    "delimiter after the data only": saved([HEADER]) + saved(ROWS, lineterminator=",\n"),
    "delimiter after some rows": CLEAN.replace("ill\n", "ill,\n"),
    "empty first column": saved(["", *row] for row in [HEADER, *ROWS]),
    "blank lines": "\n \n" + CLEAN.replace("ill\n", "ill\n\n,,,,\n  \n"),
    "quoted newline": CLEAN.replace("New York", '"New\nYork"'),
    "quoted delimiter": CLEAN.replace("New York", '"New York, ""NY"""'),
    "semicolon in every row": saved(respelt("{};x".format, 3)[1:]),
    "title": "Clinic survey\n\n" + CLEAN,
    "padded title": "Clinic survey,,,,\n,,,,\n" + CLEAN,
    "title, no header": "Clinic survey\n" + BARE,
    "long title over spaces": "The second of our clinic surveys\n" + saved(delimiter=" "),
    "export details": "Exported,2024-01-31\nRows,40\n" + CLEAN,
    "comments": "# one, two, three, four, five\n# more\n" + CLEAN,
    "comment, no header": "# from the clinic\n" + saved(ROWS, delimiter=" "),
    "group names": "Person,,Other,,\n" + CLEAN,
    "NumPy's header": "# " + saved(delimiter=" "),
    "totals": CLEAN + "Total,1,2,,\n",
    "totals with a label": with_first(["name"], (f"p{i}" for i in range(N))) + "Sum:,1,2,3,,8\n",
    "decimal commas": saved(respelt(commas, 1, 2), delimiter=";"),
    "decimal commas, no header": saved(respelt(commas, 1, 2)[1:], delimiter=";"),
    "decimal commas in quotes": saved(respelt(commas, 1, 2)),
    "decimal commas and spaces": saved(respelt(commas, 1, 2)[1:], delimiter=" "),
    "thousands commas": saved(respelt(lambda c: f"{float(c):,}", 1)),
    "thousands points": saved(respelt(german, 1, 2), delimiter=";"),
    "thousands spaces": saved(respelt(lambda c: german(c).replace(".", "\u202f"), 1, 2)),
    "dollars": saved(respelt(lambda c: f"${float(c):,}", 1, 2)),
    "euros": saved(respelt(lambda c: german(c) + " €", 1), delimiter=";"),
    "percent": saved(respelt("{0}e2%".format, 2)),
    "units": saved(respelt("{} years".format, 0)),
    "brackets": saved(respelt(lambda c: f"({c[1:]})" if c[0] == "-" else c, 2)),
    "minus sign": CLEAN.replace("-", "−"),
    "label in capitals": with_cell(4, 5, " ILL. "),
    "level decomposed": with_cell(4, 4, "Zu\u0308rich"),
    "labels 1 and 1.0": CLEAN.replace("well", "0").replace("ill", "1.0", 2).replace("ill", "1"),
    "R's row names": with_first([], (f"r{i}" for i in range(N))),
    "R's row numbers": with_first([], range(1, N + 1)),
    "pandas' index": with_first([""], range(0, 7 * N, 7)),
    "shuffled row numbers": with_first(["case"], RNG.permutation(N)),
    "row numbers with a gap": with_first(["case"], [*range(9), *range(20, 99)]),
    "IDs": with_first(["PatientID"], [*range(10, 10 * N, 10), "C7"]),
    "names, one repeated": with_first(["who"], ["p1", *(f"p{i}" for i in range(N))]),
    "dates": with_first(["seen"], (f"{i % 3 + 1}/02/2024" for i in range(N))),
    "dates that start late": with_first(["seen"], ["NA"] * 35 + ["2024-01-31"] * 5),
    "pandas' default names": saved([range(5), *ROWS]),
    "years as names": saved([[2019, 2020, 2021, "city", "outcome"], *ROWS]),
}


@pytest.mark.parametrize("way", SAME)
def test_each_way_of_saving_gives_the_same_table(read, way):
    data = read(SAME[way])
    np.testing.assert_allclose(data.X, X, rtol=1e-15)
    assert (data.y.tolist(), data.features, data.missing) == (ILL.tolist(), 4, 0)


@pytest.mark.parametrize(
    ("way", "note"),
    [
        ("clean", "'well' (32 rows), 'ill' (8 rows). Positive: 'ill', the rarer class."),
        ("clean", "One-hot coded: city (3 levels)."),
        ("no header", "comma-separated, no header"),
        ("title", "Passed over line 1, above the table: 'Clinic survey'."),
        ("totals", "Passed over line 42, a summary"),
        ("thousands points", "decimal comma: pay, gain."),
        ("thousands commas", "commas between thousands: pay."),
        ("percent", "share of 1: gain."),
        ("label in capitals", "Merged in outcome: 'ILL.' with 'ill'."),
        ("shuffled row numbers", "Left out case: it counts the rows."),
        ("R's row names", "one name short"),
        ("dates", "Left out seen: it holds dates."),
    ],
)
def test_what_was_done_is_said(read, way, note):
    assert note in repr(read(SAME[way]))


@pytest.mark.parametrize("way", ["clean", "R's row names", "pandas' index", "NumPy's header"])
def test_the_names_stay_with_their_columns(read, way):
    assert read(SAME[way]).names == [*HEADER[:3], "city=New York", "city=Paris", "city=Zürich"]


DAMAGED = {
    "stray word": (with_cell(9, 2, "lots"), r"line 9, column 2 \(pay\): 'lots' is not a number"),
    "stray word first": (with_cell(2, 1, "old"), r"line 2, column 1 \(age\): 'old'"),
    "stray word, no header": (with_cell(1, 2, "x", ROWS), "line 1, column 2.*--no-header"),
    "stray label, no header": (with_cell(1, 5, "x", ROWS), "line 1, column 5.*--no-header"),
    "mostly words": (saved(respelt(lambda c: c if c < "3" else "x", 1)), "column 2 .*'x'"),
    "line after a title": ("Title\n\n" + with_cell(9, 2, "#DIV/0!"), "line 11, column 2"),
    "line after a quoted newline": (with_cell(9, 2, "x").replace("Paris", '"P\n"', 1), "line 10,"),
    "underscore": (with_cell(9, 1, "3_0"), "line 9, column 1"),
    "other mark": (with_cell(9, 3, "0,5"), "line 9, column 3"),
    "other unit": (with_cell(9, 1, "3 lb", respelt("{} kg".format, 0)), "line 9.* number in kg"),
    "bare percent": (with_cell(9, 3, "5", respelt("{}%".format, 2)), "line 9.* number in %"),
    "infinity": (with_cell(9, 3, "-inf"), "line 9, column 3.*not finite"),
    "missing label": (with_cell(9, 5, ""), r"line 9, column 5 \(outcome\).*missing label"),
    "label NA": (with_cell(9, 5, "NA"), "line 9, column 5.*missing label"),
    "dash among coded labels": ("x,y\n5,0\n3,1\n9,-\n", "line 4, column 2.*missing label"),
    "misspelt label": (with_cell(9, 5, "il"), r"3 classes.*'il' \(1 row, line 9\).*--positive"),
    "one class": (CLEAN.replace("ill", "well"), r"two classes are needed.*\(40 rows\)"),
    "short row": (CLEAN + "1,2,3\n", "line 42, column 4.*has 3 cell"),
    "long row": (CLEAN + "1,2,3,4,Paris,ill\n", "line 42, column 6.*has 6 cell"),
    "short first row": ("1,2,Paris,ill\n" + BARE, "line 1, column 5"),
    "short header": (CLEAN.replace("pay,", ""), "line 1, column 5"),
    "units row": (saved([HEADER, ["years", "$", "-", "-", ""], *ROWS]), "line 2, column 5"),
    "open quote": (CLEAN.replace("ill", '"ill', 1), "line 4 has a cell with a stray quote"),
    "two stray quotes": (CLEAN.replace("Paris", '"', 2), "line 3 has a cell with a stray quote"),
    "1,234 between tabs": ("x\ty\n1,234\ta\n7\tb\n", "line 2, column 1.*1234 or 1.234.*--decimal"),
    "1.234 beside 950": ("x\ty\n950\ta\n1.234\tb\n", "line 3, column 1.*--decimal"),
    "stray word, one feature": ("x,a\n" + "1,a\n5,b\n" * 3, "line 1, column 1.*--no-header"),
    "new levels, old label": ("Oslo,vet,a\n" + "Rome,cook,a\nBern,cook,b\n" * 3, "line 1,"),
    "1.234 between semicolons": ("x;y\n7;a\n1.234;b\n", "line 3, column 1.*--decimal"),
    "Windows text": (CLEAN.encode("cp1252"), "line 4 is not utf-8.*--encoding"),
    "UTF-16": (CLEAN.encode("utf-16"), "--encoding"),
    "UTF-16, no mark": ("x,y\n1,a\n".encode("utf-16-le"), "--encoding"),
    "cut gzip": (SAME["gzipped"][:-20], "not a whole gzip"),
    "workbook": (b"PK\x03\x04\x14\x00", "workbook.*CSV"),
    "old workbook": (b"\xd0\xcf\x11\xe0\xa1\xb1", "workbook.*CSV"),
    "svmlight": ("# made up\n+1 1:0.5 3:1e-3 \n-1 2:1\n", "svmlight.*load_svmlight_file"),
    "web page": ("<!DOCTYPE html>\n<p>a,b", "web page"),
    "empty": ("\n", "empty"),
    "header only": (saved([HEADER]), "no rows"),
    "one column": ("x\n1\n2\n", "one column.*--delimiter"),
    "only an ID": ("id,y\n1,a\n2,a\n3,b\n", "no feature is left.*--keep"),
}


@pytest.mark.parametrize("way", DAMAGED)
def test_a_damaged_table_gets_a_message_with_the_place(read, way):
    content, message = DAMAGED[way]
    with pytest.raises(ValueError, match=f"table.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize("gap", ["", " ", "?", " ? ", "NA", "n/a", "NaN", "NULL", "#N/A", "<NA>"])
@pytest.mark.parametrize("line", [1, 7])
def test_missing_cells_are_nan_and_keep_their_rows(read, gap, line):
    rows = [list(row) for row in ROWS]
    rows[line - 1][0] = rows[line - 1][3] = gap
    data, expected = read(saved(rows)), X.copy()
    expected[line - 1, [0, 3, 4, 5]] = np.nan
    np.testing.assert_array_equal(data.X, expected)
    assert data.missing == 2


def test_none_is_a_gap_among_numbers_and_a_level_among_words(read):
    data = read("x,cover,y\n" + "None,none,a\n4,full,a\n-,none,b\n" * 2)
    assert (data.names, data.missing) == (["x", "cover=full", "cover=none"], 4)


def test_a_few_levels_may_mix_numbers_and_words(read):
    data = read("doors,y\n" + "2,a\n4,a\n5more,b\n" * 4)
    assert data.names == ["doors=2", "doors=4", "doors=5more"]
    assert "so a category: doors ('5more' on line 4)" in repr(data)


def test_other_columns_settle_what_a_point_means(read):
    assert read("a;b;y\n1.234;0,5;p\n12;1,5;n\n").X.tolist() == [[1234, 0.5], [12, 1.5]]
    assert read("a;b;y\n1.234;0.5;p\n12;1.5;n\n").X.tolist() == [[1.234, 0.5], [12, 1.5]]
    assert read("a;y\n1.234;p\n12;n\n", decimal=",").X.tolist() == [[1234], [12]]


def test_a_first_row_whose_rare_label_returns_late_is_an_example(read):
    data = read("1,2,rare\n" + "5,3,common\n" * 500 + "7,7,rare\n")
    assert (len(data.y), data.y.sum()) == (502, 2)


@pytest.mark.parametrize("header", ["0,1,2,0", "0,1,2,3", "400,410,420,class", "class,1,2,3"])
def test_a_header_of_numbers_is_not_an_example(read, header):
    assert len(read(header + "\n" + "0.5,1.5,0.1,0\n2.5,0.5,0.1,1\n" * 3).y) == 6


def test_a_table_of_words_is_read_with_or_without_its_header(read):
    body = "red,big,no\nblue,small,no\nred,small,yes\n" * 3
    assert len(read(body).y) == len(read("colour,size,sold\n" + body).y) == 9
    assert len(read("green,big,no\n" + body).y) == 10


@pytest.mark.parametrize("target", ["city", " CITY", 4, "4", np.int64(4)])
def test_the_target_is_a_name_or_a_number_and_one_class_stands_against_the_rest(read, target):
    data = read(CLEAN, target, "paris")
    assert (data.y.tolist(), data.positive) == ((CITY == "Paris").tolist(), "Paris")
    assert data.names[-2:] == ["outcome=ill", "outcome=well"]


def test_the_positive_class_may_be_the_common_one_or_a_number(read):
    assert read(CLEAN, positive="well").y.tolist() == (~ILL).tolist()
    assert read("x,y\n5,+1\n3,+1\n9,-1\n", positive=1).y.tolist() == [1, 1, 0]


def test_options_overrule_each_guess(read):
    assert read(CLEAN, drop="AGE,4").names == read(CLEAN, drop=[1, "city"]).names == ["pay", "gain"]
    assert read(SAME["R's row numbers"], keep=1).X[:, 0].tolist() == list(range(1, N + 1))
    assert read("g,y\nAA,p\nAa,n\n?,n\n", categories="g").names == ["g=AA", "g=Aa"]
    assert read("x,y\n-999.0,p\nLots,n\n3,n\n", missing=[-999, "lots"]).missing == 2
    assert read("seen,y\n1970-01-03,p\n1970-01-01 12:00Z,n\n", keep=1).X.tolist() == [[2], [0.5]]
    assert read(with_cell(1, 2, "x", ROWS), header=False, missing="x").missing == 1
    assert len(read(BARE, header=True).y) == len(read(BARE, skip=1).y) == N - 1
    assert read(saved(delimiter=":"), delimiter=":").features == 4
    assert read(CLEAN.encode("utf-16"), encoding="utf-16").names[-1] == "city=Zürich"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": "town"}, "--target town is not a column.*'city'"),
        ({"target": 0}, "a number from 1 to 6"),
        ({"target": "city"}, r"'New York' \(14 rows\), 'Paris' \(13 rows\), 'Zürich' \(13 rows\)"),
        ({"positive": "sick"}, "--positive sick is not one of the classes.*'ill'"),
        ({"drop": "outcome"}, "column 6, which is kept or is the target"),
        ({"keep": "seen"}, "line 2, column 1.*like 2024-01-31"),
        ({"encoding": "utf-9"}, "--encoding utf-9 is not known"),
        ({"delimiter": ",,"}, "one character"),
        ({"skip": 99}, "empty"),
    ],
)
def test_a_mistaken_option_is_explained(read, settings, message):
    with pytest.raises(ValueError, match=message):
        read(SAME["dates"], **settings)


def test_a_name_that_two_columns_share_is_not_guessed(read):
    with pytest.raises(ValueError, match=r"fits columns \[1, 2\]"):
        read("a,a,y\n1,5,p\n3,7,n\n", drop="a")


def test_the_limits_hold_before_and_after_coding(read, monkeypatch):
    with pytest.raises(ValueError, match="5,001 columns, and the limits are 5,000"):
        read(("1," * 5000 + "a\n") * 2)
    with pytest.raises(ValueError, match="makes 4,000 of shop, so --drop it"):
        read("shop,y\n" + "".join(f"s{i},a\ns{i},b\n" for i in range(4000)))
    with pytest.raises(ValueError, match="20,000,000 cells"):
        read("1,2,3,4,5,6,7,8,9,a\n" * 200 + "x\n" * 2_000_000)
    monkeypatch.setattr(sheet, "MOST_MEGABYTES", 1)
    with pytest.raises(ValueError, match="limit is 1 MB"):
        read(gzip.compress(b"1,a\n" * 250_001))


def test_compare_shows_how_the_file_was_read(read):
    board = compare(read(SAME["dates"]), methods=["erm"], splits=1)
    assert "Left out seen" in repr(board) and "Left out seen" in board._repr_html_()


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_any_amount_survives_any_grouping(cents, marks):
    spelt = f"{cents / 100:,.2f}".translate(dict(zip(b",.", marks, strict=True)))
    assert as_number(spelt, marks[1]) == (cents / 100, "")


@given(st.text(',;\t "\n\r#.-01a?%@', max_size=40))
def test_any_text_gives_a_table_or_a_message(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_text(text, encoding="utf-8")
    try:
        data = read_table(path)
    except ValueError as error:
        assert "; " in str(error) or "--" in str(error)  # ours give a remedy, and Python's do not
    else:
        assert 0 < data.y.sum() < len(data.X) == len(data.y)


ARFF = """% A comment, with a quote: '
@RELATION 'the weather'
@ATTRIBUTE 'wind speed' NUMERIC % km/h
@attribute sky {"it's, wet", NA, '5\\'%'}
@attribute code{1,2}
@attribute play {yes, no}

@DATA
1.5, "it's, wet", 1, no
% between rows
?,NA,2,no  % a remark
3\t'5\\'%'\t?\tyes
"""
KEEL = """@relation r
@attribute Class {positive, negative}
@attribute a integer[0, 9]
@attribute b real [0.0, 1.0]
@inputs a
@outputs Class
@data
negative, 7, 0.1
negative, <null>, 0.2
positive, 2, 0.3
"""


def test_arff_is_read_as_it_declares(read):
    data = read(ARFF + "?,NA,2,no", name="weather.arff.gz")
    assert data.names == ["wind speed", "sky=5'%", "sky=NA", "sky=it's, wet", "code=1", "code=2"]
    expected = [[1.5, 0, 0, 1, 1, 0], [np.nan, 0, 1, 0, 0, 1], [3, 1, 0, 0, np.nan, np.nan]]
    np.testing.assert_array_equal(data.X, [*expected, expected[1]])
    assert (data.name, data.y.tolist()) == ("weather", [0, 0, 1, 0])


def test_keel_names_its_target_and_its_inputs(read):
    data = read(KEEL)
    np.testing.assert_array_equal(data.X, [[7], [np.nan], [2]])
    assert data.y.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5,", "calm,", r"line 9, column 1 \(wind speed\): 'calm' is not a number"),
        ("NA,2", "NA,3", "line 11, column 3.*not among the declared 1, 2"),
        ("NA,2,", "NA,", "line 11, column 4"),
        ("?,NA,2,no", "{1 NA}", "line 11 is sparse ARFF.*SparseToNonSparse"),
        ("NUMERIC", "relational", "line 3"),
        ("@DATA", "", "line 9: expected @attribute or @data"),
    ],
)
def test_damaged_arff_gets_its_line(read, old, new, message):
    with pytest.raises(ValueError, match=message):
        read(ARFF.replace(old, new))


PUBLISHED = Path(__file__).parents[2] / "shared" / "files"


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the publishers' own files are not bundled")
def test_publishers_files_have_their_known_counts():
    for name, known in json.loads((PUBLISHED / "expected.json").read_text("utf-8")).items():
        if known["format"] in ("sparse arff", "svmlight"):
            with pytest.raises(ValueError, match=f"(?i){known['format']}"):
                read_table(PUBLISHED / name)
            continue
        for label, count in known["class_counts"].items():
            data = read_table(
                PUBLISHED / name, 1 if known["label_column"] == "first" else None, label
            )
            left_out = sum(note.startswith("Left out") for note in data.notes)
            found = len(data.y), data.features + left_out, data.missing, data.y.sum()
            assert found == (known["rows"], known["features"], known["missing_cells"], count), name
