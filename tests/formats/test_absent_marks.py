import pytest
from formats.file_helpers import read, saved


@pytest.mark.parametrize("mark", ["", "NA", "-"])
def test_absent_is_a_columns_commonest_mark(tmp_path, mark):
    text = f"a,b\n1,1\n{mark},0\n{mark},1\n0,{mark}\n"
    flags = read(saved(tmp_path / "f.csv", text), layout="flags").schema.flags
    assert flags == {"a": ("1", mark), "b": ("1", "0")}
