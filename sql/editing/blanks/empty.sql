-- Whether a cell is the empty text.
(cells[$at] = '')
