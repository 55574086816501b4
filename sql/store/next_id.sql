-- Data sets and releases draw their ids from one sequence.
SELECT nextval('store.ids') AS id
