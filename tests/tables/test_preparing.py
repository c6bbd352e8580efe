from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lecture_core.tables import encode, match_columns, read_table, sort_columns, split_table

N = 60


def test_columns_match_in_any_order_case_or_spacing():
    source = pd.DataFrame({"Home town": ["a"], "age": [1], "X": [2], "x": [3], "v1.1": [4]})
    target = pd.DataFrame({"v11": [9], "x": [8], " AGE ": [7], "X": [6], "home.town": ["b"]})
    matched = match_columns(source, target)
    assert list(matched.iloc[0].items()) == [("Home town", "b"), ("age", 7), ("X", 6), ("x", 8), ("v11", 9)]
    assert "home.town" in target


@pytest.mark.parametrize(("names", "message"), [(["A b", "a_b"], "more than one way"), (["c"], "share no")])
def test_doubtful_matches_are_refused(names, message):
    with pytest.raises(ValueError, match=message):
        match_columns(pd.DataFrame({"ab": [1]}), pd.DataFrame(dict.fromkeys(names, (1,))))


def test_a_split_accounts_for_every_row_and_is_no_feature():
    table = read_table(b"site,x\nA,1\nB,2\n,3\nC,4\nA,5\n", "t.csv")
    source, target, unassigned = split_table(table, "site", ["B", "C"])
    assert [part["x"].tolist() for part in (source, target, unassigned)] == [[1, 5], [2, 4], [3]]
    assert sort_columns(source, target)["site"].kind == "split"
    assert encode(source, target).names == ("x",)
    assert "split_by" not in table.attrs


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [("z", [1], "column must be"), ("x", [3], "no row"), ("x", [1, 2], "every value"), ("x", "1", "a list")],
)
def test_bad_splits_are_refused(column, values, message):
    with pytest.raises(ValueError, match=message):
        split_table(pd.DataFrame({"x": [1, 2]}), column, values)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("x", np.linspace(0, 1, N), "numeric"),
        ("paid", np.random.default_rng(0).permutation(N) * 37, "numeric"),
        ("year", np.arange(1960, 1960 + N), "numeric"),
        ("period", np.repeat([2019, 2020], N // 2), "numeric"),
        ("x", pd.array([1.5, None, 2] * 20, dtype="Float64"), "numeric"),
        ("x", ["a", "b", None] * 20, "categorical"),
        ("x", [True, False] * 30, "categorical"),
        ("x", pd.Categorical([1.5, 2.5] * 30), "categorical"),
        ("month", ["01", "02", "11"] * 20, "categorical"),
        ("children", ["0", "1", "2", "3+"] * 15, "categorical"),
        ("store_id", [1, 2, 3] * 20, "categorical"),
        ("PatientID", np.arange(N)[::-1] * 7, "identifier"),
        ("n", np.arange(1, N + 1), "identifier"),
        ("code", [f"{i:05}" for i in range(N)], "identifier"),
        ("mail", [f"u{i}@example.org" for i in range(N)], "identifier"),
        ("x", ["2024-01-31 10:00:00", "31/01/2024", "31 Jan 2024"] * 20, "date"),
        ("x", pd.date_range("2024-01-01", periods=N), "date"),
        ("x", [f"came back on day {i}" for i in range(N)], "text"),
        ("x", [1.5] * N, "constant"),
        ("x", ["a", None] * 30, "constant"),
        ("x", [1, 2] * 15 + [np.nan, np.inf] * 15, "empty"),
        ("x", ["1", "2", "3"] * 19 + ["1", "2", "three"], "numeric"),
        ("x", ["212 kg", "1 KG", "3.5kg"] * 20, "numeric"),
        ("x", [f"{k} kg" for k in range(30)] + [f"{k} lb" for k in range(30)], "mixed"),
        ("x", ["1A", "1B", "2A"] * 20, "categorical"),
        ("x", pd.to_timedelta(range(N), "min"), "numeric"),
        ("x", [Decimal(k) / 4 for k in range(N)], "numeric"),
        ("district_id", list(range(100, 108)) * 6 + [100] * 12, "categorical"),
        ("x", ["$1.5", "€2.5"] * 30, "categorical"),
    ],
)
def test_columns_are_sorted_by_what_they_hold(name, values, kind):
    table = pd.DataFrame({name: values})
    column = sort_columns(table[: N // 2], table[N // 2 :])[name]
    assert column.kind == kind
    assert column.usable or column.reason


def test_a_stray_word_is_named_and_counts_as_missing():
    source = read_table(b"x,y\n1.5,1\n2.5,2\n", "s.csv")
    target = read_table(b"x,z\n1.5,1\n-,1\nabout 3,2\n4,3\n5,3\n", "t.csv")
    columns = sort_columns(source, target)
    assert "data row 3 of the target holds “about 3” (1 such cell" in columns["x"].reason
    assert [columns[name].reason for name in "yz"] == [
        f"It is missing from the {r}." for r in ("target", "source")
    ]
    assert sort_columns(source)["y"].kind == "numeric"
    assert encode(source, target, ["x"]).target.tolist() == [[1.5, 0], [1.5, 1], [1.5, 1], [4, 0], [5, 0]]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["212 kg", "1.5kg", "-3 KG", "7"], [212, 1.5, -3, 7]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["<0.01", "0.5", "> 9"], [0.01, 0.5, 9]),
        (["1:30", "00:45:00", "1 days 02:00:00"], [1.5, 0.75, 26]),
        (["35 m²", "1,200 m²", "1e2 m²"], [35, 1200, 100]),
        ([Decimal("1.10"), Decimal("2E+3"), Decimal("-4")], [1.1, 2000, -4]),
        (pd.to_timedelta([30, 90], "min"), [0.5, 1.5]),
    ],
)
def test_quantities_become_numbers(cells, numbers):
    table = pd.DataFrame({"x": cells})
    assert encode(table, table).source[:, 0] == pytest.approx(numbers)


@pytest.mark.parametrize("with_gap", [[True, None, False], [1.0, np.nan, 0.0], ["true", None, "False"]])
def test_a_flag_keeps_its_meaning_when_a_gap_changes_its_type(with_gap):
    data = encode(pd.DataFrame({"ok": [True, False]}), pd.DataFrame({"ok": with_gap}))
    assert data.names == ("ok = TRUE", "ok is missing")
    assert data.target.tolist() == [[1, 0], [0, 1], [0, 0]]


def test_encoding_keeps_every_row_and_marks_gaps():
    source = pd.DataFrame(
        {"x": [1, np.inf, 3, 4], "c": ["a", "d", "b", None], "ok": ["no", "no", "yes", "no"]}
    )
    target = pd.DataFrame({"x": [5, 6, np.nan, 8, 9], "c": ["a", "d", "e", "a", "a"], "ok": ["yes"] * 5})
    data = encode(source, target)
    assert data.names == ("x", "x is missing", "c = a", "c = d", "c = b", "c = e", "c is missing", "ok = yes")
    assert data.source[:, :2].tolist() == [[1, 0], [3, 1], [3, 0], [4, 0]]
    assert data.source[3, 2:].tolist() == [0, 0, 0, 0, 1, 0]
    assert data.source_incomplete.tolist() == [False, True, False, True]
    assert not encode(source, target, ["ok"]).source_incomplete.any()


def test_codes_match_where_only_one_file_has_leading_zeros():
    source = read_table(b"month,x\n09,1\n10,2\n11,3\n", "s.csv")
    target = read_table(b"month,x\n10,1\nNA,2\n11,3\n", "t.csv")
    data = encode(source, target, ["month"])
    np.testing.assert_array_equal(data.target[[0, 2]], data.source[1:])


def test_rare_categories_share_a_column():
    source = pd.DataFrame({"c": list("aaaabbbcde")})
    data = encode(source, pd.DataFrame({"c": list("aabz")}), max_levels=3)
    assert data.names == ("c = a", "c = b", "c = (4 others)")
    assert data.source.dtype == float
    assert (data.source.sum(axis=1) == 1).all()


def test_encoding_refuses_what_it_cannot_do():
    full = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    for arguments, message in [
        ((full, full, []), "must include"),
        ((full, full, ["z"]), "“z”"),
        ((full, full.to_numpy()), "target must be a DataFrame"),
    ]:
        with pytest.raises(ValueError, match=message):
            encode(*arguments)
