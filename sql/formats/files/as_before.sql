-- A value as its first type spells it, where that type holds it exactly.
CASE
    WHEN TRY_CAST(TRY_CAST($value AS $was) AS $now) = $value THEN CAST(TRY_CAST($value AS $was) AS VARCHAR)
    ELSE $text
END
