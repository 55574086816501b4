-- Which rules decided when two labels or basket ids are the same. NULL is those of formats 1 and 2.
ALTER TABLE store.datasets ADD COLUMN keying INTEGER;
-- The rows of a long table that lack a basket id or an item.
ALTER TABLE store.datasets ADD COLUMN strays BIGINT;
-- A release of format 1 or 2 has no keying. It carries those rows, and every column that was mined.
ALTER TABLE store.releases ADD COLUMN keying INTEGER;
-- A basket id of formats 1 and 2 as it is read today: each part such as 13.0 is 13.
CREATE MACRO store.whole_id(id) AS
array_to_string(
    list_transform(
        string_split(id, chr(31)),
        lambda part: regexp_replace(part, '^(-?(?:0|[1-9][0-9]*))[.]0+$', '\1')
    ),
    chr(31)
);
