-- The measures of any pattern, counted on the lines of a data set or release. An argument is pasted
-- into a macro's body, so the names inside begin with an underscore that a caller's column lacks.
CREATE OR REPLACE MACRO main.basket_count(data_name) AS
coalesce(
    (SELECT _baskets FROM main.basket_counts AS _sizes(_name, _baskets, _exact) WHERE _name = data_name),
    error('There are no lines of ' || data_name || '. The view basket_counts lists the names.')
);

CREATE OR REPLACE MACRO main.support_count(data_name, item_list) AS
CASE
    WHEN basket_count(data_name) IS NULL OR item_list IS NULL THEN NULL
    WHEN len(item_list) = 0 THEN basket_count(data_name)
    ELSE (
        WITH _wanted AS (
            SELECT _name, _label, count(*) OVER () AS _size
            FROM (
                SELECT DISTINCT _name, fold_label(trim_label(unnest(item_list)), _exact) AS _label
                FROM main.basket_counts AS _sizes(_name, _baskets, _exact)
                WHERE _name = data_name
            )
        ),
        _held AS (
            SELECT _name, _basket, fold_label(_item, _exact) AS _label
            FROM main.lines AS _lines(_name, _basket, _item)
            JOIN main.basket_counts AS _sizes(_name, _baskets, _exact) USING (_name)
        )
        SELECT count(*)
        FROM (
            SELECT _basket FROM _held JOIN _wanted USING (_name, _label)
            GROUP BY _basket, _size
            HAVING count(*) = _size
        )
    )
END;

CREATE OR REPLACE MACRO main.support(data_name, item_list) AS
support_count(data_name, item_list) / nullif(basket_count(data_name), 0);

CREATE OR REPLACE MACRO main.confidence(data_name, if_items, then_items) AS
support_count(data_name, list_concat(if_items, then_items)) / nullif(support_count(data_name, if_items), 0);

CREATE OR REPLACE MACRO main.lift(data_name, if_items, then_items) AS
confidence(data_name, if_items, then_items) / nullif(support(data_name, then_items), 0);
