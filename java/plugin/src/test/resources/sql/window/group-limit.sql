-- A filter on a rank limits each partition before and after the shuffle.
-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) AS id, nullif(id % 7 * (id % 3), 4) AS g, CAST(nullif(id * 37 % 23, 5) AS INT) AS k,
  if(id % 5 < 2, NULL, id * 91 % 101 - 50) AS v, CAST(if(id % 11 = 0, NULL, id * 13 % 97 / 7) AS DECIMAL(7,2)) AS c, if(id % 9 = 0, NULL, sqrt(id * 17 % 41)) AS d,
  if(id % 4 = 1, NULL, concat('a string too long for a view ', id * 7 % 19)) AS s FROM range(150);
SELECT * FROM (SELECT id, s, row_number() OVER (PARTITION BY g ORDER BY k DESC, id) AS r FROM t) WHERE r = 1;
SELECT * FROM (SELECT id, rank() OVER (PARTITION BY s ORDER BY g NULLS LAST) AS r FROM t) WHERE r <= 3;
SELECT * FROM (SELECT id, dense_rank() OVER (PARTITION BY g ORDER BY s DESC) AS r FROM t) WHERE r < 3;
SELECT * FROM (SELECT id, dense_rank() OVER (ORDER BY k) AS r FROM t) WHERE r <= 4;
SELECT * FROM (SELECT g, k, rank() OVER (PARTITION BY g ORDER BY sum(c) DESC) AS r FROM t GROUP BY g, k) WHERE r <= 2;
