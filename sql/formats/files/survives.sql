-- Whether every cell reads the same after it was typed.
bool_and(coalesce($cell, '') = coalesce($again, ''))
