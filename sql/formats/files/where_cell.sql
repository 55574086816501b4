-- A cell as a condition sees it: trimmed, and NULL where it has no value.
nullif(nullif(trim(cells[$at]), ''), $missing)
