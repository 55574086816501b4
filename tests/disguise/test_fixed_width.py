import pytest


@pytest.mark.parametrize(
    ("way", "align"),
    [("--treatment dummy", "<"), ("--method isl", "<"), ("--treatment dummy", ">")],
)
@pytest.mark.slow
def test_new_lines_have_the_width_of_the_others(ppdm, folder, way, align):
    baskets = [["Jam", "Green Tea"]] * 8 + [["Rye Bread", "Milk"], ["Milk", "Oat Cake"]] * 10
    lines = [f"{item:{align}12},{n}" for n, items in enumerate(baskets) for item in items]
    (folder / "s.csv").write_text(text := "\n".join(["item,id", *lines, ""]))
    words = f"--basket id --item item --min-count 6 --min-confidence 70% {way} --key o.key"
    words += " --depth thresholds"
    ppdm("release", "s.csv", "--hide", "Jam => Green Tea", *words.split(), "--out", "o.csv")
    new = set((folder / "o.csv").read_text().splitlines()[1:]) - set(lines)
    labels = [line.partition(",")[0] for line in new]
    assert labels
    assert labels == [f"{label.strip():{align}12}" for label in labels]
    ppdm("restore", "o.csv", "--key", "o.key", "--out", "back.csv")
    assert (folder / "back.csv").read_text() == text
