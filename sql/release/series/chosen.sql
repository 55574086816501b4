-- The edits of a release that hiding chose.
SELECT basket, item, present FROM $edits AS edits WHERE chosen
