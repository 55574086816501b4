-- The cell at a position.
source.cells[$at]
