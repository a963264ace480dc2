-- rerun: ansi off
CREATE TABLE t USING parquet AS
SELECT /*+ COALESCE(1) */ date_add(DATE'1899-12-25', CAST(id * 97 AS INT)) d, nullif(CAST(id - 100 AS INT), 0) n FROM range(500);
SELECT year(d), quarter(d), month(d), day(d), d + n, date_sub(d, n), date_add(d, CAST(n % 9 AS TINYINT)), datediff(d, DATE'2000-02-29'),
  string(d), date(string(d + n)), extract(YEAR FROM d) FROM t;

CREATE TABLE spelt USING parquet AS SELECT * FROM VALUES ('2024-02-29'), ('2023-02-29'), ('0000-01-01'), ('1582-10-10'), ('9999-12-31'),
  ('2024-13-01'), ('2024-00-10'), ('2024-01-00'), ('2024-1-5'), ('2024-01-05 junk'), ('20x4-01-01'), ('+12024-01-01'), (NULL) AS v(s);
-- allow: Deferred rows
SELECT s, year(try_cast(s AS DATE)), string(try_cast(s AS DATE)) FROM spelt;
-- allow: Deferred rows
SELECT datediff(date(s), DATE'1970-01-01') FROM spelt;
-- allow: Deferred rows
SELECT year(date_add(d, 2147483647)) FROM t;
