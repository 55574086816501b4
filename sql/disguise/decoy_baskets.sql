-- name: removed
-- The victims in real baskets.
SELECT basket, item
FROM $edits AS edits
ANTI JOIN $copies AS copies USING (basket)
WHERE NOT present AND NOT list_contains(CAST($categories AS INTEGER[]), item)

-- name: marks
-- The items that stand most often in the edited baskets, each with a bit of its own.
WITH ranked AS (
    SELECT item, row_number() OVER (ORDER BY count(*) DESC, item) - 1 AS bit
    FROM $after AS after
    GROUP BY item
)
SELECT item, CAST(1 AS BIGINT) << CAST(bit AS INTEGER) AS mark FROM ranked WHERE bit < $most

-- name: supports (portable)
-- Each item's support, its mark, and the support's logarithm as a whole number, which adds up the
-- same in any order.
WITH counted AS (SELECT item, count(*) AS support FROM $facts AS facts GROUP BY item)
SELECT
    counted.item,
    support,
    CAST(floor(16 * ln(support)) AS BIGINT) AS weight,
    coalesce(marks.mark, 0) AS mark
FROM counted
LEFT JOIN $marks AS marks ON marks.item = counted.item

-- name: baskets (portable)
-- Every basket's looks, a keyed hash of its id, and whether it was edited.
WITH edited AS (SELECT DISTINCT basket FROM $edited AS lines)
SELECT
    looks.basket,
    looks.length,
    looks.weight,
    looks.marks,
    CAST('0x' || substr(md5($secret || ids.id), 1, 15) AS BIGINT) AS tie,
    edited.basket IS NOT NULL AS edited
FROM $looks AS looks
JOIN $ids AS ids ON ids.basket = looks.basket
LEFT JOIN edited ON edited.basket = looks.basket

-- name: looks (portable)
-- What a basket looks like: its length, how common its items are, and which marked ones it holds.
SELECT
    lines.basket,
    count(*) AS length,
    CAST(sum(supports.weight) AS BIGINT) AS weight,
    bit_or(supports.mark) AS marks
FROM $lines AS lines
JOIN $supports AS supports ON supports.item = lines.item
GROUP BY lines.basket

-- name: edited (portable)
-- The edited baskets, each with the keyed hash of its id.
SELECT basket, tie FROM $baskets AS baskets WHERE edited

-- name: askers
-- The baskets that lost an item, as they look now. They are numbered by victim, and then at random.
WITH victims AS (
    SELECT basket, min(item) AS low, max(item) AS high FROM $removed AS removed GROUP BY basket
)
SELECT
    row_number() OVER (ORDER BY low, tie) - 1 AS asker,
    basket,
    tie,
    low,
    high,
    coalesce(length, 0) AS length,
    coalesce(weight, 0) AS weight,
    coalesce(marks, 0) AS marks
FROM victims
JOIN $edited AS edited USING (basket)
LEFT JOIN $looks AS looks USING (basket)
ORDER BY asker

-- name: wishes
-- The kinds of decoy basket that would do for each edited basket; the deeper, the better. At depth 0 any
-- basket does, at 1 it lacks the victims, and each further step adds a cue. Of the depths with
-- cues, only the last two are wished for. Item 0 is no cue and item -1 no victim.
WITH swaps AS (SELECT item AS victim, count(*) AS swaps FROM $removed AS removed GROUP BY item),
beside AS (
    SELECT basket, removed.item AS victim, after.item
    FROM $removed AS removed
    JOIN $after AS after USING (basket)
),
lifts AS (
    SELECT victim, item, swaps, count(*) AS together, ln(together / swaps * $total / support) AS lift
    FROM beside
    JOIN swaps USING (victim)
    JOIN $supports AS supports USING (item)
    GROUP BY victim, item, swaps, support
),
strengths AS (
    SELECT basket, item, max(round(together * lift, 6)) AS strength
    FROM beside
    JOIN lifts USING (victim, item)
    WHERE (together - 1) * lift >= 4 OR (2 * together > swaps AND lift > 0)
    GROUP BY basket, item
),
cues AS (SELECT basket, list(item ORDER BY strength DESC, item)[:3] AS cues FROM strengths GROUP BY basket),
depths AS (
    SELECT *, 1 + coalesce(len(cues), 0) AS deepest, unnest(range(1 + deepest)) AS depth
    FROM $askers AS askers
    LEFT JOIN cues USING (basket)
),
wishes AS (
    SELECT
        asker,
        depth,
        if(depth > 0, low, -1) AS victim_1,
        if(depth > 0, high, -1) AS victim_2,
        if(depth > 1, cues[1], 0) AS cue_1,
        if(depth > 2, cues[2], 0) AS cue_2,
        if(depth > 3, cues[3], 0) AS cue_3
    FROM depths
    WHERE depth <= 1 OR depth >= deepest - 1
)
SELECT *, dense_rank() OVER (ORDER BY victim_1, victim_2, cue_1, cue_2, cue_3) AS kind FROM wishes

-- name: kinds
-- The kinds of decoy basket that are wished for, each with its rarest cue first. A keyed hash puts every
-- basket in one of 1,024 buckets. Looking in `buckets` of them gives some four candidates a wish if
-- the items are independent, and more if they go together.
WITH kinds AS (
    SELECT kind, victim_1, victim_2, cue_1, cue_2, cue_3, count(*) AS demand
    FROM $wishes AS wishes
    GROUP BY ALL
),
shares AS (SELECT item, support / $total AS share FROM $supports AS supports),
measured AS (
    SELECT
        kinds.*,
        list_sort([
            {share: coalesce(first.share, 1), item: cue_1},
            {share: coalesce(second.share, 1), item: cue_2},
            {share: coalesce(third.share, 1), item: cue_3}
        ], 'ASC') AS cues,
        (1 - coalesce(low.share, 0)) * (1 - coalesce(high.share, 0)) AS lacking
    FROM kinds
    LEFT JOIN shares AS first ON first.item = cue_1
    LEFT JOIN shares AS second ON second.item = cue_2
    LEFT JOIN shares AS third ON third.item = cue_3
    LEFT JOIN shares AS low ON low.item = victim_1
    LEFT JOIN shares AS high ON high.item = victim_2 AND victim_2 <> victim_1
)
SELECT
    kind,
    victim_1,
    victim_2,
    cues[1].item AS cue_1,
    cues[2].item AS cue_2,
    cues[3].item AS cue_3,
    CAST(ceil(1024 * least(1, (4 * demand + 20) / greatest(
        1, $total * cues[1].share * cues[2].share * cues[3].share * lacking
    ))) AS BIGINT) AS buckets
FROM measured

-- name: telling (portable)
-- The cues and victims in the untouched baskets. All of them hold item 0.
WITH items AS (
    SELECT victim_1 AS item FROM $kinds AS kinds
    UNION SELECT victim_2 FROM $kinds AS kinds
    UNION SELECT cue_1 FROM $kinds AS kinds
    UNION SELECT cue_2 FROM $kinds AS kinds
    UNION SELECT cue_3 FROM $kinds AS kinds
),
free AS (SELECT basket, tie & 1023 AS bucket FROM $baskets AS baskets WHERE NOT edited)
SELECT facts.basket, facts.item, free.bucket
FROM $facts AS facts
JOIN items ON items.item = facts.item
JOIN free ON free.basket = facts.basket
UNION ALL
SELECT basket, 0, bucket FROM free

-- name: searches
-- The buckets in which each kind looks, unless it looks in all.
SELECT kind, cue_1, (kind * 633 + unnest(range(buckets))) & 1023 AS bucket
FROM $kinds AS kinds
WHERE buckets < 1024

-- name: sampled (portable)
-- For each kind, the baskets with its rarest cue: all of them, or those that its searches find.
SELECT kinds.kind, telling.basket
FROM $kinds AS kinds
JOIN $telling AS telling ON telling.item = kinds.cue_1
WHERE kinds.buckets = 1024
UNION ALL
SELECT searches.kind, telling.basket
FROM $searches AS searches
JOIN $telling AS telling ON telling.item = searches.cue_1 AND telling.bucket = searches.bucket

-- name: hosts (portable)
-- The sampled baskets that are of their kind: they hold its other cues and lack its victims.
WITH fitting AS (
    SELECT sampled.kind, sampled.basket
    FROM $sampled AS sampled
    JOIN $kinds AS kinds ON kinds.kind = sampled.kind
    WHERE EXISTS (SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = cue_2)
        AND EXISTS (SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = cue_3)
        AND NOT EXISTS (
            SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = victim_1
        )
        AND NOT EXISTS (
            SELECT 1 FROM $telling AS held WHERE held.basket = sampled.basket AND item = victim_2
        )
)
SELECT fitting.kind, fitting.basket, baskets.tie, baskets.length, baskets.weight, baskets.marks
FROM fitting
JOIN $baskets AS baskets ON baskets.basket = fitting.basket

-- name: paired
-- Each edited basket, with its decoy basket if it has one.
SELECT basket, tie, decoy_basket FROM $askers AS askers LEFT JOIN $pairs AS pairs USING (asker)
