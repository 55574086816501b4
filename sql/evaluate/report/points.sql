-- Where rules lie in a plot. Those too close to tell apart share a point.
SELECT DISTINCT fate, count, round(confidence, 3) AS confidence FROM $rules AS rules ORDER BY ALL
