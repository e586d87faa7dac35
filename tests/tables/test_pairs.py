import numpy as np
import pytest

import lissom
from lissom.tables.pairs import read_pairs
from lissom.tables.points import read_points

START, END = [[1.5, -2], [3, 0.004]], [[5, 6.25], [7, 8]]
CLEAN = "1.5,-2,5,6.25\n3,4e-3,7,8\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeffx0,y0,x1,y1\r\n" + CLEAN.replace("\n", "\r\n"),
        "a;b;c;d\n" + CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        "# a b c d\n  " + CLEAN.replace(",", "   "),
        'My data,,,\n,,,\n"a, mm",b,c,d\n' + CLEAN + ",,,\n\n",
        CLEAN.replace("\n", ",\n"),
        '"1.5", "-2", "5", "6.25"\n"3", "0.004", "7", "8"\n',
        "0,1,2,3\n" + CLEAN,
        ",a,b,c,d\n0,1.5,-2,5,6.25\n1,3,4e-3,7,8\n",
        "x0,x1,y0,y1\n1.5,5,-2,6.25\n3,7,4e-3,8\n",
        "x0,y0,y1,x1\n1.5,-2,6.25,5\n3,4e-3,8,7\n",
        "x0_0,x0_1,x1_0,x1_1\n" + CLEAN,
        "x0,x1,x2,x3\n" + CLEAN,
        "x_after,y_after,x_before,y_before\n5,6.25,1.5,-2\n7,8,3,4e-3\n",
    ],
)
def test_a_csv_reads_as_a_clean_one_does(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    table = read_pairs(tmp_path / "a.csv")
    assert (table.start.tolist(), table.end.tolist()) == (START, END)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "line 1"),
        ("a,b\n1,2\n3,oops\n", "line 3 has 'oops', not a number, in column 2"),
        ("1,oops\n3,4\n", "line 1 has 'oops'"),
        ("NA,NA\n3,4\n", "line 1 has 'NA'"),
        ("1,2\n#N/A,4\n5,6\n", "line 2 has '#N/A'"),
        ("1,2\n3,nan\n", "line 2 has 'nan'"),
        ("1,2\n3\n4,5\n", "line 2 has no value in column 2"),
        ("1,2\n3,4\n5\n", "line 3 has no value in column 2"),
        ("1,234;2\n3;4\n", "decimals or thousands"),
        ("1,2,3\n4,5,6\n", "3 columns"),
    ],
)
def test_a_bad_csv_is_refused_by_line(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(lissom.LissomError, match=cause):
        read_pairs(tmp_path / "a.csv")


def test_arrays_in_one_file_or_two(tmp_path):
    np.savez(tmp_path / "a.npz", x0=START, x1=END, labels=np.array([None, None]))
    for name, values in (
        ("stacked", [START, END]),
        ("wide", np.hstack([START, END])),
        ("x0", START),
        ("x1", END),
    ):
        np.save(tmp_path / f"{name}.npy", values)
    for names in (["a.npz"], ["stacked.npy"], ["wide.npy"], ["x0.npy", "x1.npy"]):
        table = read_pairs(*(tmp_path / name for name in names))
        assert (table.start.tolist(), table.end.tolist()) == (START, END)


def test_test_rows_are_never_trained_on(tmp_path):
    np.savez(tmp_path / "a.npz", x0=np.arange(5), x1=np.arange(5), split=[0, 2, 1, 0, 2])
    table = read_pairs(tmp_path / "a.npz", training=True)
    assert (table.start.ravel().tolist(), table.validation_rows(0).tolist()) == (
        [0, 2, 3],
        [False, True, False],
    )


def test_named_columns_pair_by_name_and_stay_text(tmp_path):
    (tmp_path / "a.csv").write_text("=cmd(),y\n1,2\n")
    (tmp_path / "b.csv").write_text("y,=cmd()\n4,3\n")
    lissom.points.path(tmp_path / "a.csv", tmp_path / "b.csv", frames=2, out=tmp_path / "c.csv")
    written = read_points(tmp_path / "c.csv", "")
    assert written.names[3:] == ("'=cmd()", "y") and written.values[-1, 3:].tolist() == [3, 4]
