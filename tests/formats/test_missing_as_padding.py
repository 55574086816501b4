import pytest


@pytest.mark.slow
@pytest.mark.parametrize("separator", [",", " "])
def test_edited_baskets_are_padded_with_the_missing_text(ppdm, folder, separator):
    text = "a,b,c,d\na,b,NA,NA\na,b,c,NA\nc,NA,NA,NA\nd,a,c,e\n".replace(",", separator)
    (folder / "s.txt").write_text(text)
    words = "--layout baskets --missing NA --min-count 2 --margin 0 --out o.txt --key o.key"
    ppdm("release", "s.txt", "--hide", "a, b", *words.split())
    for line in (folder / "o.txt").read_text().splitlines():
        items = [cell for cell in line.split(separator) if cell != "NA"]
        assert line.split(separator) == items + ["NA"] * (4 - len(items))
    ppdm("restore", "o.txt", "--key", "o.key", "--out", "back.txt")
    assert (folder / "back.txt").read_text() == text
