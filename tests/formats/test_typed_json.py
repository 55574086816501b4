"""JSON values come back as they went in. Python's own parser is the judge."""

import json
from decimal import Decimal

import pandas as pd
import pytest
from formats.file_helpers import LONG, cells, edited, read, saved, written

from ppdm_sql.model.errors import InputError


def with_values(*values):
    return "".join(f'{{"receipt":{n},"item":"tea","value":{v}}}\n' for n, v in enumerate(values))


@pytest.mark.parametrize(
    "content",
    [
        with_values('["a, b","NULL",null]', "[]", "null"),
        with_values("[1,null]", "[]"),
        with_values('[1,"1",true]', "[1.5]", "[[2]]"),
        with_values("9223372036854775808", "-1"),
        with_values("1" * 45, "1234567890123456789", "1.5"),
        with_values('{"a":{"b":[1,"é"]}}', '"{}"', '"null"', '"\\"q\\""'),
        with_values("536365", '"C536379"', '"123"', "true", '"007"', '"NaN"', '""'),
        with_values("0.30000000000000004", "1e+300").replace("e+", "e"),
        with_values('"x"') + '{"receipt":5,"item":"jam"}\n',
        '[1,"tea","2",1.5,true]\n[12345678901234567890]\n',
    ],
)
def test_a_file_comes_back_byte_for_byte(tmp_path, content):
    rows = read(saved(tmp_path / "in.jsonl", content), **(LONG if content[0] == "{" else {}))
    assert written(rows, tmp_path / "out.jsonl").read_text() == content
    array = written(rows, tmp_path / "out.json").read_text()
    assert json.loads(array) == list(map(json.loads, content.splitlines()))


@pytest.mark.parametrize("name", ["in.jsonl", "in.json"])
@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("0.12345678901234567890123", "rounded"),
        ('{"a":[1e400]}', "rounded"),
        ('1,"value":2', "twice"),
    ],
)
def test_a_value_that_would_change_is_refused_unless_it_is_ignored(tmp_path, name, value, reason):
    content = with_values(value)
    source = saved(tmp_path / name, f"[{content}]" if name == "in.json" else content)
    with pytest.raises(InputError, match=f"{reason}.*--ignore value"):
        read(source, **LONG)
    assert cells(read(source, **LONG, ignore="value")) == [["0", "tea"]]


def test_a_key_that_no_record_has_any_more_reads_back(tmp_path):
    content = with_values("1") + '{"receipt":5,"item":"jam"}\n'
    rows = edited(read(saved(tmp_path / "in.jsonl", content), **LONG), [["5", "jam", None]])
    assert written(rows, tmp_path / "out.jsonl").read_text() == '{"receipt":5,"item":"jam"}\n'


def test_a_frames_numbers_lists_and_dicts_are_json_values(tmp_path):
    record = {"receipt": 2**70, "item": "tea", "tags": ["a"], "notes": {"a": 1}}
    rows = read(pd.DataFrame([record | {"price": Decimal("1.5")}]), **LONG)
    assert json.loads(written(rows, tmp_path / "o.jsonl").read_text()) == record | {"price": 1.5}
