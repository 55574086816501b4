-- name: pad
-- The base's rows, then each fake's: the donor's rows, with the model's cells in the given places.
-- A fake's ids only tell it apart until all people and baskets are renumbered.
SELECT row, cells FROM $rows AS base
UNION ALL
SELECT
    $last + row_number() OVER (ORDER BY fake, donated.row),
    list_transform(
        donated.cells,
        lambda cell, position: CASE
            WHEN list_contains($ids, position) THEN concat_ws(':', 'fake', $last, fake)
            WHEN list_contains($basket, position) THEN concat_ws(':', 'fake', $last, fake, cell)
            WHEN $places[position] = 0 THEN cell
            ELSE models.cells[position]
        END
    )
FROM $fakes AS fakes
JOIN $members AS models ON models.row = fakes.model
JOIN $members AS donated ON donated.person = fakes.donor
