import pytest
from formats.file_helpers import cells, read, saved


@pytest.mark.parametrize("out", ["o.csv", "o.xlsx"])
@pytest.mark.parametrize("text", ["x,y\n1,\n1,\n1,\n2,v\n3,w\n", "x\n2\n3\n1\n1\n1\n"])
def test_a_record_that_a_release_emptied_is_read_again(ppdm, folder, text, out):
    saved(folder / "t.csv", text)
    words = ("--layout", "table", "--hide", "x=1", "--min-support", "50%")
    ppdm("release", "t.csv", *words, "--margin", "0", "--out", out)
    assert len(cells(read(folder / out, layout="table"))) == 5
    ppdm("verify", out, *words)


def test_an_empty_row_is_a_gap_if_it_is_short_or_lacks_an_id(tmp_path):
    path = saved(tmp_path / "t.csv", "x,y\n1,u\n \n,\n\n2,v\n")
    assert cells(read(path, layout="table")) == [["1", "u"], ["", ""], ["2", "v"]]
    assert len(cells(read(path, layout="table", basket="x"))) == 2
