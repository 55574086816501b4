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
CASE WHEN contains(id, chr(31)) THEN items_text(string_split(id, chr(31))) ELSE id END;

CREATE OR REPLACE MACRO main.trim_label(label) AS
regexp_replace(CAST(label AS VARCHAR), '^[\t-\r\x1c-\x1f\x85\pZ]+|[\t-\r\x1c-\x1f\x85\pZ]+$', '', 'g');

-- As `fold_label` in model/labels.py. DuckDB has no NFKC, so of the compatibility forms this knows
-- only the fullwidth letters, digits and signs.
CREATE OR REPLACE MACRO main.plain_label(label) AS
translate(
    regexp_replace(label, '[\x00-\x08\x0e-\x1b\x7f\p{Cf}\x{fe00}-\x{fe0f}]', '', 'g'),
    '！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～',
    '!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~'
)
.regexp_replace('[`\xb4\x{2b9}\x{2bb}\x{2bc}\x{2018}-\x{201b}\x{2032}]', '''', 'g')
.regexp_replace('[\x{2ba}\x{201c}-\x{201f}\x{2033}]', '"', 'g')
.regexp_replace('[\x{2010}-\x{2015}\x{2043}\x{2212}]', '-', 'g')
.regexp_replace('[\t-\r\x1c-\x1f\x85\pZ]+', ' ', 'g')
.regexp_replace('^ | $|(=) ', '\1', 'g')
.regexp_replace('(^|=)(-?(?:0|[1-9][0-9]*))[.]0+$', '\1\2');

CREATE OR REPLACE MACRO main.fold_label(label, case_sensitive) AS
CASE
    WHEN case_sensitive
    THEN translate(nfc_normalize(plain_label(label)), 'аеорсухіјѕАЕОРСУХІЈЅВКМНТ', 'aeopcyxijsAEOPCYXIJSBKMHT')
    WHEN NOT regexp_matches(label, '[^ -_a-~]|  |= |[.]0') THEN lower(label)
    ELSE translate(
        nfc_normalize(replace(replace(lower(plain_label(label)), chr(223), 'ss'), chr(962), chr(963))),
        'аеорсухіјѕвкмнт',
        'aeopcyxijsbkmht'
    )
END;
