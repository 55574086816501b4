"""Lists of labels as people save them."""

import pytest
from formats.file_helpers import saved

from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError

LABELS = ["rye loaf", "salt, fine", '5" pie', "cola 1,5l"]


@pytest.mark.parametrize(
    "text",
    [
        'rye loaf\nsalt, fine\n5" pie\ncola 1,5l\n',
        '# Spare names\n\nrye loaf\r\n salt, fine\r\n\r\n5" pie\r\ncola 1,5l',
        'sep=,\n"rye loaf"\n"salt, fine"\n"5"" pie"\n"cola 1,5l"\n""\n',
        'rye loaf;;\nsalt, fine;;\n"5"" pie";;\ncola 1,5l;;\n;;\n',
    ],
)
def test_only_the_labels_are_read(tmp_path, text):
    assert files.read_labels(saved(tmp_path / "labels.csv", text)) == LABELS


@pytest.mark.parametrize(
    ("text", "message"),
    [("figs,new\nkale,old\n", "several columns"), ("Spare names\n\nfigs\nkale\n", "a title")],
)
def test_what_may_be_no_label_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        files.read_labels(saved(tmp_path / "labels.csv", text))


def test_excels_separator_line_is_no_pattern(tmp_path):
    path = saved(tmp_path / "hide.csv", "sep=;\nantecedent;consequent\ntea;jam\n")
    assert list(map(str, files.read_patterns(path))) == ["tea => jam"]
