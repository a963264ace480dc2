-- Functions that pick another row's value.
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) AS id, nullif(id % 7 * (id % 3), 4) AS g, CAST(nullif(id * 37 % 23, 5) AS INT) AS k,
  if(id % 5 < 2, NULL, id * 91 % 101 - 50) AS v, CAST(if(id % 11 = 0, NULL, id * 13 % 97 / 7) AS DECIMAL(7,2)) AS c, if(id % 9 = 0, NULL, sqrt(id * 17 % 41)) AS d,
  if(id % 4 = 1, NULL, concat('a string too long for a view ', id * 7 % 19)) AS s FROM range(150);
SELECT id, lag(s) OVER w, lead(s, 2, 'none') OVER w, lag(v, 3, id) OVER w, lead(v, -1) OVER w, lag(c, 0) OVER w, lead(d, 2147483647) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
SELECT id, lag(s) IGNORE NULLS OVER w, lag(v, 3, id) IGNORE NULLS OVER w, lead(v, 2, -1) IGNORE NULLS OVER w, lead(s, 2) IGNORE NULLS OVER w, lead(v, 2) OVER w, lead(v, 0, 7) IGNORE NULLS OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
SELECT id, first(v) OVER w, last(s) OVER w, first(v, true) OVER w, last(s, true) OVER w, nth_value(s, 3) OVER w, nth_value(v, 2) IGNORE NULLS OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING);
SELECT id, last(v, true) OVER w, nth_value(s, 3) OVER w, nth_value(v, 4) IGNORE NULLS OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS UNBOUNDED PRECEDING);
SELECT id, last(v) OVER w, nth_value(s, 8) OVER w, nth_value(v, 4) IGNORE NULLS OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
CREATE TABLE n USING parquet AS SELECT id, g, array(s, NULL) AS a, named_struct('v', v, 'm', map(id, s)) AS r FROM t;
SELECT id, a, r, lead(a) OVER w, lag(r, 2) OVER w, max(a) OVER w FROM n WINDOW w AS (PARTITION BY g ORDER BY id);
