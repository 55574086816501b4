import oracle
import pytest
from series.sending import POLICY, load, merged


@pytest.fixture
def send(workspace, folder):
    """Releases baskets to a file, and gives the release and that file's baskets by id."""

    def run(data, with_ids=False, name="shop", spell=str, **options):
        out = folder / f"out{len(list(folder.glob('out*')))}.csv"
        dataset = load(workspace, folder, data, with_ids, name, spell)
        options = POLICY | {"side_effects": False} | options
        release, rows = dataset.release(out=out, **options), oracle.read_baskets(out)
        if not with_ids:
            return release, dict(zip(data, map(set, rows), strict=True))
        ids = {spell(id): id for id in data}
        return release, merged(*({ids[id]: {item}} for id, item in rows[1:]))

    return run
