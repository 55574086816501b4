"""`--where` picks the same rows on a server as in a file, or is refused."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from engines.sites import read

from ppdm_sql.engine import Sql
from ppdm_sql.formats import files
from ppdm_sql.formats.remote_where import ServerCondition
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading

pytestmark = pytest.mark.servers

COLUMNS = {
    "order_id": "bigint",
    "product": "text",
    "n": "int",
    "price": "decimal(6,2)",
    "weight": "real",
    "day": "date",
    "paid": "boolean",
    "code": "text",
    "stamp": "text",
}
PRODUCTS = [
    "tea",
    " tea ",
    "TEA",
    "a\\b",
    "a%b",
    "a_b",
    "aab",
    "Éé",
    "İß\u212a",
    "Z",
    "",
    "?",
    None,
]
LINES = [
    (
        at,
        product,
        at * 3 - 19 if at else None,
        Decimal(at) / 4,
        at / 10,
        date(2023 + at % 2, at % 12 + 1, 28),
        (True, False, None)[at % 3],
        ("007", "7.0", " 10", "-1e1", "")[at % 5],
        str(datetime(2024, 1, at + 1, at)),
    )
    for at, product in enumerate(PRODUCTS)
]
SAME = r"""
product = 'tea'
product IS NULL
product IS NOT NULL AND NOT paid
product > 'Z'
product NOT IN ('tea', 'a\b')
product LIKE 'a\b'
product LIKE 'a\%'
product NOT LIKE 'a_b'
product ILIKE 'T%' OR product ILIKE 'éÉ'
product NOT ILIKE '%K'
lower(product) IN ('tea', 'ißk', 'Z')
upper(product) = 'ÉÉ'
starts_with(product, 'a%') OR ends_with(product, '\b') OR contains(product, '_')
length(product) = 3 AND trim(product) <> 'tea'
substr(product, 2, 1) = 'e' OR left(product, 1) = 'É' OR right(product, 2) = 'ab'
substr(product, 2) = ''
product || '-' || CAST(n AS VARCHAR) = 'tea--16'
coalesce(product, 'Z') = 'Z'
n IS DISTINCT FROM 2
n // 4 = -2 OR n % 4 = -1
n / 2 = 2.5
abs(n) < round(4.5)
n - order_id BETWEEN -3 AND 3
n = '2'
-n > 4.5
price * n > 2.5
price + 1 = 1.75
price / 3 > 0.5
weight = 0.3
weight * 2 + 0.3 > n
day >= DATE '2023-12-01' + INTERVAL 3 MONTH
day BETWEEN '2023-03-28' AND '2024-02-28'
year(day) = 2024 AND month(day) < 7
extract(quarter FROM day) = 2
paid
paid IS NOT TRUE
code = 7
code > 7
code = '007'
stamp < '2024-01-04 03:00'
hour(stamp) = 5 OR CAST(stamp AS DATE) = '2024-01-02'
""".strip().splitlines()
REFUSED = r"""
round(weight) = 1
substr(product, -2) = 'ea'
substr(product, 0, 2) = 't'
regexp_matches(product, '\btea')
product LIKE 'a!%b' ESCAPE '!'
product LIKE code
lower(product) < 'b'
CAST(price AS INTEGER) = 1
CAST(weight AS VARCHAR) = '1.0'
TRY_CAST(product AS INTEGER) IS NULL
price / n > 1
dayofweek(day) = 0
concat(product, code) = 'tea'
n > random()
""".strip().splitlines()


@pytest.mark.parametrize(
    ("server", "missing"),
    [("postgres", None), ("postgres", "?"), ("postgres", "2"), ("spark", None)],
    indirect=["server"],
)
def test_a_condition_picks_the_rows_that_it_picks_in_a_file(server, local, connect, missing):
    """All conditions run as one statement, since a statement costs Spark a second."""
    engine, file = connect(server.source), local.create(LINES, COLUMNS)
    conditions = [*SAME[: 5 if missing else None], "n > 0", "n IS NULL"]
    options = {"basket": "order_id", "item": "product", "missing": missing}
    expected = {}
    for where in conditions:
        rows = files.read(engine.local, file, Loading.parse(options | {"where": where}))
        expected[where] = {int(cells[0]) for _, cells in rows.table.rows()}
    schema = read(engine, table=(table := server.create(LINES, COLUMNS)), **options).schema
    relation = engine.open_table(table)
    columns = {f"column_{at}": column for at, column in enumerate(relation.columns)}
    tests = [ServerCondition(engine, schema, columns).of(where) for where in conditions]
    text = (
        f"SELECT column_0, {', '.join(f'{test.text} AS t{at}' for at, test in enumerate(tests))} "
        f"FROM {relation.table.sql.text} AS source({', '.join(columns)})"
    )
    answers = engine.fetch(Sql(text, tests[0].values))
    found = {w: {row[0] for row in answers if row[at]} for at, w in enumerate(conditions, 1)}
    assert found == expected


def test_a_condition_that_may_mean_something_else_is_refused(postgres, connect):
    engine, table = connect(postgres.source), postgres.create(LINES, COLUMNS)
    for where in REFUSED:
        with pytest.raises(InputError, match=r"may pick other rows.*--query") as refusal:
            read(engine, table=table, where=where)
        assert "column_" not in str(refusal.value)


def test_text_that_only_the_server_would_read_as_a_date_is_an_error(postgres, connect):
    table = postgres.create([(1, "01/02/2024"), (2, "yesterday")])
    with pytest.raises(InputError, match="01/02/2024"):
        read(connect(postgres.source), table=table, where="product > '2020-01-01'")
