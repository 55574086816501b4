"""Reading sources into rows, and writing rows out again in the shape that they came in."""
