-- Labels and patterns as text that ppdm reads back, and labels as it compares them.
CREATE OR REPLACE MACRO main.label_text(label) AS
CASE
    WHEN regexp_matches(
        label,
        '^["''\x{201c}#=+@-]|[,{}\n\r]'
        || '|(^|[\t-\r\x1c-\x1f\x85\pZ])(==?>|--?>|\x{2192}|\x{21d2})([\t-\r\x1c-\x1f\x85\pZ]|$)'
        || '|[\t-\r\x1c-\x1f\x85\pZ]#(SUP|CONF|LIFT):'
    )
    THEN '"' || replace(label, '"', '""') || '"'
    ELSE label
END;

CREATE OR REPLACE MACRO main.items_text(labels) AS
array_to_string(list_transform(labels, lambda each_label: label_text(each_label)), ', ');

CREATE OR REPLACE MACRO main.rule_text(antecedent, consequent) AS
items_text(antecedent) || ' => ' || items_text(consequent);

CREATE OR REPLACE MACRO main.basket_text(id) AS
if(contains(id, chr(31)), items_text(string_split(id, chr(31))), id);

CREATE OR REPLACE MACRO main.trim_label(label) AS
regexp_replace(CAST(label AS VARCHAR), '^[\t-\r\x1c-\x1f\x85\pZ]+|[\t-\r\x1c-\x1f\x85\pZ]+$', '', 'g');

CREATE OR REPLACE MACRO main.fold_label(label, case_sensitive) AS
nfc_normalize(
    if(case_sensitive, label, replace(replace(lower(label), chr(223), 'ss'), chr(962), chr(963)))
);
