-- The kinds of twin that are wished for, each with its rarest cue first. A keyed hash puts every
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
