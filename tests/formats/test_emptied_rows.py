import pytest
from formats.file_helpers import cells, read, saved


@pytest.mark.slow
@pytest.mark.parametrize("out", ["o.csv", "o.xlsx"])
@pytest.mark.parametrize("text", ["x,y\n1,\n1,\n1,\n2,v\n3,w\n", "x\n2\n3\n1\n1\n1\n"])
def test_a_record_that_a_release_emptied_is_read_again(ppdm, folder, text, out):
    saved(folder / "t.csv", text)
    words = ("--layout", "table", "--hide", "x=1", "--min-support", "50%")
    ppdm("release", "t.csv", *words, "--margin", "0", "--depth", "thresholds", "--out", out)
    assert len(cells(read(folder / out, layout="table"))) == 5
    ppdm("verify", out, *words)


def test_an_empty_row_is_a_gap_if_it_is_short_or_lacks_an_id(tmp_path):
    path = saved(tmp_path / "t.csv", "x,y\n1,u\n \n,\n\n2,v\n")
    assert cells(read(path, layout="table")) == [["1", "u"], ["", ""], ["2", "v"]]
    assert len(cells(read(path, layout="table", basket="x"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize("out", ["o.csv", "o.xlsx"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b\n1,\n1,\n1,\n1,1\n1,1\n", ()),
        ("a,b\nyes,\nyes,\nyes,\nyes,yes\nyes,yes\n", ()),
        ("a,b,town\nx,,\nx,,\nx,,\n,x,\n,x,York\n", ("--with", "town")),
    ],
)
def test_a_basket_of_flags_that_a_release_emptied_is_read_again(ppdm, folder, text, options, out):
    saved(folder / "f.csv", text)
    words = ("--layout", "flags", *options)
    hide = ("--hide", "a", "--min-count", "3", "--margin", "0", "--depth", "thresholds")
    ppdm("release", "f.csv", *words, *hide, "--keep", "all", "--out", out)
    assert ppdm("load", out, *words, "--json").json["baskets"] == 5


@pytest.mark.parametrize("text", ["a,b\n1,1\n,\n1,0\n", "a,b,name\nx,,Ann\n,,\n,x,Bob\n"])
def test_an_empty_row_among_flags_is_a_gap_if_no_basket_could_look_so(tmp_path, text):
    assert len(cells(read(saved(tmp_path / "f.csv", text), layout="flags"))) == 2
