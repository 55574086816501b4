-- Whether a cell is NULL.
(cells[$at] IS NULL)
