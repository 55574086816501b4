-- A moment as a cell that is the same in every time zone.
CAST(timezone('UTC', $value) AS VARCHAR) || CASE WHEN isfinite($value) THEN '+00' ELSE '' END
