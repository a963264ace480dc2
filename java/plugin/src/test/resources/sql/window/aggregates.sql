-- Aggregate functions over each shape of frame.
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) AS id, nullif(id % 7 * (id % 3), 4) AS g, CAST(nullif(id * 37 % 23, 5) AS INT) AS k,
  if(id % 5 < 2, NULL, id * 91 % 101 - 50) AS v, CAST(if(id % 11 = 0, NULL, id * 13 % 97 / 7) AS DECIMAL(7,2)) AS c, if(id % 9 = 0, NULL, sqrt(id * 17 % 41)) AS d,
  if(id % 4 = 1, NULL, concat('a string too long for a view ', id * 7 % 19)) AS s FROM range(150);
SELECT id, count(*) OVER w, count(v, s) OVER w, sum(v) OVER w, sum(c) OVER w, sum(d) OVER w, avg(c) OVER w, avg(v) OVER w, min(v) OVER w, max(k) OVER w, min(s) OVER w, max(d) OVER w, max_by(s, id) OVER w
FROM t WINDOW w AS (PARTITION BY g);
SELECT id, count(*) OVER w, count(v, s) OVER w, sum(v) OVER w, sum(c) OVER w, sum(d) OVER w, avg(c) OVER w, avg(v) OVER w, min(v) OVER w, max(k) OVER w, min(s) OVER w, max(d) OVER w, max_by(s, id) OVER w
FROM t WINDOW w AS (PARTITION BY g ORDER BY k);
SELECT id, count(*) OVER w, count(v, s) OVER w, sum(v) OVER w, sum(c) OVER w, sum(d) OVER w, avg(c) OVER w, avg(v) OVER w, min(v) OVER w, max(k) OVER w, min(s) OVER w, max(d) OVER w, max_by(s, id) OVER w
FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING);
SELECT id, count(*) OVER w, count(v, s) OVER w, sum(v) OVER w, sum(c) OVER w, sum(d) OVER w, avg(c) OVER w, avg(v) OVER w, min(v) OVER w, max(k) OVER w, min(s) OVER w, max(d) OVER w, max_by(s, id) OVER w
FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 3 FOLLOWING);
SELECT id, count(*) OVER w, count(v, s) OVER w, sum(v) OVER w, sum(c) OVER w, sum(d) OVER w, avg(c) OVER w, avg(v) OVER w, min(v) OVER w, max(k) OVER w, min(s) OVER w, max(d) OVER w, max_by(s, id) OVER w
FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 40 PRECEDING AND 5 FOLLOWING);
SELECT id, count(*) OVER w, count(v, s) OVER w, sum(v) OVER w, sum(c) OVER w, sum(d) OVER w, avg(c) OVER w, avg(v) OVER w, min(v) OVER w, max(k) OVER w, min(s) OVER w, max(d) OVER w, max_by(s, id) OVER w
FROM t WINDOW w AS (PARTITION BY g ORDER BY k DESC RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING);
SELECT id, stddev(d) OVER w, var_pop(d) OVER w, covar_samp(d, id) OVER w FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 30 PRECEDING AND CURRENT ROW);
SELECT g, sum(c), sum(sum(c)) OVER (), avg(sum(c)) OVER (PARTITION BY g % 2) FROM t GROUP BY g;
