-- The kinds of twin that are wished for. `rate` of every 1,000,003 baskets are looked at, which
-- gives some ten candidates a wish if the items are independent, and more if they go together.
WITH kinds AS (
    SELECT kind, victim_1, victim_2, cue_1, cue_2, cue_3, count(*) AS demand, max(length) AS longest
    FROM $wishes AS wishes
    GROUP BY ALL
),
shares AS (SELECT item, support / $total AS share FROM $supports AS supports)
SELECT
    kinds.* EXCLUDE (demand),
    CAST(ceil(1000003 * least(1, (10 * demand + 40) / greatest(1, $total
        * coalesce(first.share, 1) * coalesce(second.share, 1) * coalesce(third.share, 1)
        * (1 - coalesce(low.share, 0)) * (1 - coalesce(high.share, 0))
    ))) AS BIGINT) AS rate
FROM kinds
LEFT JOIN shares AS first ON first.item = cue_1
LEFT JOIN shares AS second ON second.item = cue_2
LEFT JOIN shares AS third ON third.item = cue_3
LEFT JOIN shares AS low ON low.item = victim_1
LEFT JOIN shares AS high ON high.item = victim_2 AND victim_2 <> victim_1
