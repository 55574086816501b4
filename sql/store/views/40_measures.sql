-- The measures of any pattern, counted on the lines of a data set or release. An argument is pasted
-- into a macro's body, so the names inside begin with an underscore that a caller's column lacks.
CREATE OR REPLACE MACRO main.basket_count(data_name) AS
coalesce(
    (SELECT _baskets FROM main.basket_counts AS _sizes(_name, _baskets, _exact) WHERE _name = data_name),
    error('There are no lines of ' || data_name || '. The view basket_counts lists the names.')
);

CREATE OR REPLACE MACRO main.support_count(data_name, item_list) AS
CASE WHEN len(item_list) = 0 THEN basket_count(data_name) WHEN basket_count(data_name) >= 0 AND item_list IS NOT NULL THEN (
    SELECT count(*)
    FROM (
        SELECT _basket
        FROM (
            SELECT _name, _exact, _wanted, unnest(_wanted) AS _label
            FROM (
                SELECT
                    _name,
                    _exact,
                    list_distinct(list_transform(item_list, lambda _one: fold_label(_one, _exact)))
                        AS _wanted
                FROM main.basket_counts AS _sizes(_name, _baskets, _exact)
                WHERE _name = data_name
            )
        )
        JOIN main.lines AS _lines(_dataset, _basket, _item)
            ON _dataset = _name AND fold_label(_item, _exact) = _label
        GROUP BY _basket
        HAVING count(DISTINCT _label) = max(len(_wanted))
    )
) END;

CREATE OR REPLACE MACRO main.support(data_name, item_list) AS
support_count(data_name, item_list) / nullif(basket_count(data_name), 0);

CREATE OR REPLACE MACRO main.confidence(data_name, if_items, then_items) AS
support_count(data_name, list_concat(if_items, then_items)) / nullif(support_count(data_name, if_items), 0);

CREATE OR REPLACE MACRO main.lift(data_name, if_items, then_items) AS
confidence(data_name, if_items, then_items) / nullif(support(data_name, then_items), 0);
