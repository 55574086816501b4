-- The kinds of twin that would do for each edited basket; the deeper, the better. At depth 0 any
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
