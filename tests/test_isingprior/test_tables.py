"""Tables in text files, as programs and people save them."""

import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from isingprior import InputError, load_table

UP = np.array([[0, 1, 1], [1, 0, 1], [0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 0]], bool)
SPINS = np.where(UP, 1, -1)
NUMBERS, LETTERS = ("1", "2", "3"), ("a", "b", "c")
AGES = (31, 25, 47, 25, 60, 19)


def text(separator=",", down="0", up="1", before="", after="", rows=UP):
    """In `before` and `after`, {0} is the number of the row, and {1} an age."""
    lines = (separator.join(up if cell else down for cell in row) for row in rows)
    return "".join(
        f"{before.format(k, AGES[k])}{line}{after.format(k, AGES[k])}\n"
        for k, line in enumerate(lines)
    )


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "t.csv").write_bytes(data)
        return load_table(tmp_path / "t.csv", **options)

    return load


@pytest.mark.parametrize(
    ("content", "names"),
    [
        *((text(mark), NUMBERS) for mark in (",", ";", "\t", " ", "   ", ", ", "|", "")),
        *(
            (text(down=down, up=up), NUMBERS)
            for down, up in [("-1", "+1"), ("FALSE", "True"), ("n", "y"), ("F", "T"), ('"0"', "1")]
        ),
        (text(" ", "-1.000000000000000000e+00", "1.000000000000000000e+00"), NUMBERS),
        (text(";", "0,0", "1,0"), NUMBERS),
        (text("", "N", "Y"), NUMBERS),
        (text().replace("\n", "\r"), NUMBERS),
        ("\ufeff" + text("").replace("\n", "\r\n"), NUMBERS),
        ("a,b,c\n" + text(), LETTERS),
        ("\ufeffa,b,c\n" + text(after="\n"), LETTERS),
        ("# a b c\n" + text(" "), LETTERS),
        ("a b c\n" + text(""), LETTERS),
        ("x,y,z\n" + text(", ", before="[", after="]"), ("x", "y", "z")),
        ("a,b,c\n" + text(down="no", up="yes", rows=UP[:3]) + text(rows=UP[3:]), LETTERS),
        ('"O\'Connor, S.",$x$,神経\n' + text(), ("O'Connor, S.", "$x$", "神経")),
    ],
)
def test_a_plain_table_needs_no_note(load, content, names):
    table = load(content)
    assert_array_equal(table.spins, SPINS)
    assert (table.spins.dtype, table.names, table.notes) == (np.int8, names, ())


QUALTRICS = (
    "StartDate,Progress,Duration (in seconds),Finished,ResponseId,a,b,c\n"
    'Start Date,Progress,Duration,Finished,Response ID,"Tea, or not?",Milk?,"Sugar?\nBe honest"\n'
    + ",".join(f'"{{""ImportId"":""QID{k}""}}"' for k in range(8))
    + "\n"
    + text(down="No", up="Yes", before="2024-05-0{0} 10:00:00,100,{1}7,True,R_{0}x,")
)


@pytest.mark.parametrize(
    ("content", "names", "note"),
    [
        (text(down="1", up="2"), NUMBERS, "1 is read as −1, and 2 as +1"),
        (text(down="-", up="+"), NUMBERS, "'+' as +1"),
        (text(down="Disagree", up="Agree"), NUMBERS, "'agree' as +1"),
        ("a;b;c\n" + text(";", "EPÄTOSI", "TOSI"), LETTERS, "'tosi' as +1"),
        (text(after=","), NUMBERS, "column 4, which is empty"),
        (text(before=","), NUMBERS, "column 1, which is empty"),
        (text(after="\n,,"), NUMBERS, "rows 2, 4, 6"),
        ("Table 1\n\n" + text(" "), NUMBERS, "row 1"),
        ("Votes of 1994, by case\n" + text(""), NUMBERS, "row 1"),
        ("Votes, 1994\n\na;b;c\n" + text(";"), LETTERS, "row 1"),
        ("Votes,,\nVersion,1,\n,,\na,b,c\n" + text(), LETTERS, "rows 1, 2"),
        ("Version,1,,\nid,a,b,c\n" + text(before="p{},"), LETTERS, "row 1"),
        ("sep=;\na;b;c\n" + text(";"), LETTERS, "row 1"),
        ("a,b,c\nV1,V1,V2\n" + text(), LETTERS, "row 2"),
        ("a,b,c\n-,-,-\n" + text(), LETTERS, "row 2"),
        ("V1,V1,V2\na,b,c\n" + text(), LETTERS, "row 1"),
        ("# made today\n# a b c\n" + text(" ") + "# the end\n", LETTERS, "rows 1, 9"),
        ("a,b,c\n" + text() + "Source: a survey,,\n", LETTERS, "row 8"),
        ("id,a,b,c\n" + text(before="p{},") + "Total,3,3,3\n", LETTERS, "row 8"),
        ("a,b,c\n" + text(rows=UP[:2]) + "a,b,c\n" + text(rows=UP[2:]), LETTERS, "row 4"),
        ("a,b,c\n" + text(rows=UP[:1], after=",late") + text(rows=UP[1:]), LETTERS, "beside row 2"),
        (text(before="{},"), NUMBERS, "column 1"),
        (",a,b,c\n" + text(before="{},"), LETTERS, "column 1"),  # pandas
        (",a,b,c\n" + text(before="{1}{0},"), LETTERS, "column 1"),  # after a shuffle
        (",Unnamed: 0,a,b,c\n" + text(before="{0},{0},"), LETTERS, "column 2 ('Unnamed: 0')"),
        ("0,1,2\n" + text(), ("0", "1", "2"), "row 1 is read as names"),
        (",0,1,2\n" + text(before="{},"), ("0", "1", "2"), "row 1 is read as names"),
        ("1,17,40\n" + text(), ("1", "17", "40"), "row 1 is read as names"),
        ('"","a","b","c"\n' + text(",", "FALSE", "TRUE", '"{}",'), LETTERS, "column 1"),  # R
        ('"a" "b" "c"\n' + text(" ", before='"r{}" '), LETTERS, "column 1"),
        ('"a" "b" "c" "z"\n' + text(" ", before='"{}" ', after=' "x, {}"'), LETTERS, "5 ('z')"),
        ("\ta\tb\tc\n" + text("\t", before="{}\t"), LETTERS, "column 1"),
        ("time;a;b;c\n" + text(";", before="0,0{};"), LETTERS, "'time'"),
        ("id,a,b,c\n" + text(before="# {},"), LETTERS, "'id'"),
        ("id a b c\n" + text(" ", before="#{} "), LETTERS, "'id'"),
        ("a,b,c,height\n" + text(after=",1{1}"), LETTERS, "'height'"),
        ("a,b,c,z\n" + text(after=',"two\nlines, {}"'), LETTERS, "'z'"),
        ("Timestamp,a,b,c\n" + text(",", "No", "Yes", "2024/05/0{} 9:00:00 AM,"), LETTERS, "Time"),
        ("id,bits\n" + text("", before="r{},"), NUMBERS, "'id'"),
        ("| a | b | c |\n|---|---|---|\n" + text(" | ", before="| ", after=" |"), LETTERS, "row 2"),
        (QUALTRICS, LETTERS, "rows 2, 3"),
    ],
)
def test_what_is_left_out_or_chosen_is_noted(load, content, names, note):
    table = load(content)
    assert_array_equal(table.spins, SPINS)
    assert table.names == names
    assert note in "\n".join(table.notes)


def test_labels_may_stand_between_the_spins_and_a_constant_column_is_a_spin(load):
    rows = "y,left,n,n\nn,right,y,n\ny,left,y,n\nn,left,n,n\n"
    table = load("a,party,b,c\n" + rows)
    assert_array_equal(table.spins, [[1, -1, -1], [-1, 1, -1], [1, 1, -1], [-1, -1, -1]])
    assert "column 2 ('party')" in table.notes[0]
    chosen = load("a,party,b,c\n" + rows, columns="a:b")
    assert_array_equal(chosen.spins[:, 1], [-1, 1, -1, -1])
    assert chosen.notes == ("left out: column 4 ('c')", "'left' is read as −1, and 'right' as +1")


def test_each_column_may_have_a_pair_of_its_own(load):
    table = load("hand,eye,pet\nleft,blue,cat\nright,brown,cat\nleft,brown,dog\nright,blue,dog\n")
    assert_array_equal(table.spins, [[-1, -1, -1], [1, 1, -1], [-1, 1, 1], [1, -1, 1]])


@pytest.mark.parametrize("gap", ["", " ", "NA", "?", "NaN", ".", "#N/A", "#NULL!", "-"])
@pytest.mark.parametrize("header", ["", "a,b,c\n"])
def test_a_missing_answer_is_nan_even_in_the_first_row(load, gap, header):
    table = load(f"{header}{gap},{gap},1\n{text()}0,{gap},1\n")
    assert_array_equal(table.spins, [[np.nan, np.nan, 1], *SPINS, [-1, np.nan, 1]])


def test_options_settle_what_is_refused(load):
    spss = "a,b,c\n" + text(down="2") + "9,1,99\n"
    assert_array_equal(
        load(spss, values="2,1", missing="9,99").spins, [*SPINS, [np.nan, 1, np.nan]]
    )
    assert_array_equal(load("a,b,c\n" + text(down="", up="x"), values=",x").spins, SPINS)
    for options in ({"columns": "2-4"}, {"columns": ["a", 3, "c"]}, {"leave_out": "n"}):
        assert_array_equal(load("n,a,b,c\n" + text(before="{1},"), **options).spins, SPINS)
    assert load("1,x,0\n" + text(), header=1).names == ("1", "x", "0")
    assert load(
        "Jürgen,Jörgen,c\n".encode("cp1252") + text().encode(), encoding="cp1252"
    ).names == (
        "Jürgen",
        "Jörgen",
        "c",
    )
    assert_array_equal(load(text("\t").encode("utf-16"), encoding="utf-16").spins, SPINS)


def test_a_row_may_be_all_blanks_where_a_blank_is_a_spin(load):
    table = load("Ticks,,\n,,\na,b,c\n,,\n" + text(down="", up="x"), values=["", "x"])
    assert_array_equal(table.spins, [[-1, -1, -1], *SPINS])


@pytest.mark.parametrize("label", ["", "p{},"])
@pytest.mark.parametrize("values", [",x", ",any"])
def test_first_rows_without_a_tick_are_kept(load, label, values):
    up = np.vstack([0 * UP[:2], UP[:4]])
    table = load(text(down="", up="x", before=label, rows=up), values=values)
    assert_array_equal(table.spins, np.where(up, 1, -1))


def test_a_stray_row_among_sparse_ticks_is_no_header(load):
    sparse = "x,,\n,x,\n,,x\n" * 2
    with pytest.raises(InputError, match=r"row 7.*third value"):
        load(f"{sparse}p,q,r\n{sparse * 5}", values=",x")


@pytest.mark.parametrize("pairs", ["0 1, no yes", "left right, blue brown, cat dog"])
@pytest.mark.parametrize("row", [0, 9])
def test_a_row_with_its_only_answer_in_another_pair_is_kept(load, pairs, row):
    pairs = [pair.split() for pair in pairs.split(",")]
    for kept in range(len(pairs)):
        rows = [[pair[int(up)] for pair, up in zip(pairs, ups, strict=False)] for ups in [*UP] * 3]
        rows[row] = [cell * (k == kept) for k, cell in enumerate(rows[row])]
        spins = load("\n".join(map(",".join, rows))).spins
        assert spins.shape == (18, len(pairs)) and np.isfinite(spins[row]).sum() == 1


def test_a_first_row_of_one_and_two_is_no_second_header(load):
    assert_array_equal(
        load("note,a,b\n" + text(",", "1", "2", ",", rows=UP[:, :2])).spins, SPINS[:, :2]
    )


def test_two_columns_from_pandas(load):
    assert_array_equal(load(",0,1\n" + text(before="{},", rows=UP[:, :2])).spins, SPINS[:, :2])
    doubtful = "0,1\n" + text(rows=UP[:, :2])
    assert load(doubtful).notes == ("row 1 is read as spins: --header 1 reads it as names",)
    assert [len(load(doubtful, header=row).spins) for row in (None, 0, 1)] == [7, 7, 6]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (text(before="{1},"), "1"),
        ("a,b,c,Freq\n" + text(after=",{1}"), "Freq"),
        (text("", after=",{1}"), "2"),
        ("k,a,b,c\n" + text(before="{1},", rows=UP[:4]), "k"),
    ],
)
def test_counts_are_never_taken_for_labels(load, content, column):
    with pytest.raises(InputError, match=f"--counts {column} "):
        load(content)
    table = load(content, counts=column)
    assert_array_equal(table.spins, SPINS[: len(table.spins)])
    assert table.counts.tolist() == list(AGES[: len(table.spins)])


@pytest.mark.parametrize("count", ["2.000", "1,234,567", "0.5", "-3", ""])
def test_what_may_not_be_a_whole_count_is_refused(load, count):
    with pytest.raises(InputError, match=r"row 8, column 4 .* no count"):
        load("a;b;c;n\n" + text(";", after=";{1}") + f"1;1;1;{count}\n", counts="n")


def test_a_transposed_table_takes_its_names_from_the_index(load):
    content = "Spikes,,,\n,0,1,2\n" + text(before="unit {},")
    table = load(content, transpose=True)
    assert_array_equal(table.spins, SPINS.T)
    assert table.names == tuple(f"unit {k}" for k in range(6))
    assert_array_equal(load(text(""), transpose=True).spins, SPINS.T)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n" + text() + "\n1,x,0\n", r"row 9, column 2 \('b'\) holds 'x', a third value"),
        ("a,b,c\n#DIV/0!,#DIV/0!,1\n" + text(), "row 2, column 1 .* holds '#DIV/0!'"),
        (",b,c\n" + text() + "2,1,0\n", "row 8, column 1 holds '2'"),
        ("1,2,0\n" + text(), "row 1, column 2 holds '2'"),
        ("2,2,3\n" + text(), "row 1, column 1 holds '2'"),
        ("a,b,c\n2,5,3\n" + text(), "row 2, column 1 .* holds '2'"),
        ("1x0\n" + text(""), "row 1, column 1 holds 'x'"),
        (text() + "1,-1,0\n", "row 7, column 2 holds '-1'"),
        (text(down="no", up="yes") + "yes,maybe,no\n", "row 7, column 2 holds 'maybe'"),
        (text(down="ei", up="on") + 2 * text(), "row 2, column 1 holds 'on'|row 1, column 1"),
        (text(down="no", up="yes") + 2 * text(down="2"), "row 1, column 1 holds 'no'"),
        ("id,a,b,c\n" + text(before="p{},") + "p6,1\n", "row 8 has 2 cells"),
        (text() + "1,1\n", "row 7 has 2 cells, but other rows have 3"),
        ("1,1\n" + text(), "row 1 has 2 cells"),
        (text() + "1,1,0,1\n", "row 7 has 4 cells"),
        (text("") + "11\n", "row 7, .* leading zeros"),
        (text(after=",x") + '1,1,0,"5 inch\n' + text(after=",x"), "row 7 opens a quotation mark"),
        ("a,b,c\n" + text(down="", up="x"), "--values=,'x'"),
        (text(before="1{}0,", rows=UP[:4]), "--counts 1 "),
        ("id,a\n" + text(before="p{},", rows=UP[:, :1]), "only column 2 .* --columns"),
        ("a,b,c\n", "no rows of spins"),
        ("".join(f"0.{k}1,0.{k}2\n" for k in range(20)), "no rows of spins"),
        ("", "empty"),
        ("\n \n", "empty"),
        ("0," * 20_000 + "1\n", "--transpose"),
        (text().encode("utf-16"), "--encoding"),
        (text().encode("utf-16-le"), "--encoding"),
        ("Jürgen,b,c\n".encode("cp1252") + text().encode(), "--encoding"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_fault_is_named_by_file_row_and_column(load, content, message):
    with pytest.raises(InputError, match=rf"t\.csv: .*({message})"):
        load(content)


def test_what_comes_far_down_is_read_by_the_same_rules(load):
    content = "id,a,b,c\n" + "".join(f"{k},0,{k % 2},0\n" for k in range(70_000))
    table = load(content + "70000,1,NA,0\n")
    assert_array_equal(table.spins[-2:], [[-1, 1, -1], [1, np.nan, -1]])
    with pytest.raises(InputError, match="row 70002, column 3"):
        load(content + "70000,1,7,0\n")


def test_a_compressed_table_is_read(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(text().encode()))
    assert_array_equal(load_table(tmp_path / "t.csv.gz").spins, SPINS)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*"0011", "", "x", "2", "# ", "NA", '"']), max_size=4)))
def test_any_text_gives_spins_or_one_line(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(",".join, rows)))
    try:
        spins = load_table(path).spins
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert (np.isnan(spins) | (abs(spins) == 1)).all()
