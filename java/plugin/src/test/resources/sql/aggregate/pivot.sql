-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT id, id % 7 AS g, nullif(CAST(id % 5 AS INT), 4) AS k, nullif(hash(id) % 100, 7) AS n,
  concat('a label of some length ', id % 3) AS s, CAST(id % 4 * 1e20BD + 0.5 AS DECIMAL(30,1)) AS w,
  element_at(array(double('NaN'), double('-0.0'), 0D, 1.5D, NULL), CAST(id % 5 + 1 AS INT)) AS d,
  date_from_unix_date(CAST(id % 3 AS INT)) AS day, unhex(string(id % 2)) AS b
FROM range(0, 200, 1, 2);
-- Every type of value that Spark pivots in two steps.
SELECT * FROM (SELECT g, k, n, w, d FROM t) PIVOT (sum(n) a, count(n) b, max(n > 0) c, min(tinyint(n)) e, max(smallint(n)) f,
  min(n) h, max(float(n)) i, avg(n) j, sum(w) l, max(CAST(n AS DECIMAL(5,1))) m FOR k IN (2, 0, 9, NULL, 1));
SELECT * FROM (SELECT g, s, n FROM t) PIVOT (sum(n) FOR s IN ('a label of some length 2', '', 'a label of some length 0'));
SELECT * FROM (SELECT id, w, n FROM t) PIVOT (max(n) FOR w IN (0.5, 300000000000000000000.5, NULL));
SELECT * FROM (SELECT day, n FROM t) PIVOT (min(n) FOR day IN (DATE '1970-01-03', DATE '1970-01-01'));
SELECT * FROM (SELECT k, n FROM t WHERE id % 1000 = 999) PIVOT (min(n) FOR k IN (1, 2));
SELECT * FROM (SELECT g, k, day, n FROM t) PIVOT (sum(n) FOR (k, day) IN ((1, DATE '1970-01-02'), (CAST(NULL AS INT), DATE '1970-01-01')));
-- Scala finds both zeros under either, and neither NaN nor bytes at all.
SELECT * FROM (SELECT g, d, n FROM t) PIVOT (count(n) FOR d IN (double('-0.0') z, double('NaN') nan, 1.5D x, NULL));
SELECT * FROM (SELECT g, b, n FROM t) PIVOT (count(n) FOR b IN (X'00' zero, X'01' one));
