-- Ranks, with ties, null keys, and partitions smaller than the number of tiles.
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) AS id, nullif(id % 7 * (id % 3), 4) AS g, CAST(nullif(id * 37 % 23, 5) AS INT) AS k,
  if(id % 5 < 2, NULL, id * 91 % 101 - 50) AS v, CAST(if(id % 11 = 0, NULL, id * 13 % 97 / 7) AS DECIMAL(7,2)) AS c, if(id % 9 = 0, NULL, sqrt(id * 17 % 41)) AS d,
  if(id % 4 = 1, NULL, concat('a string too long for a view ', id * 7 % 19)) AS s FROM range(150);
SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY k DESC);
SELECT id, row_number() OVER w, ntile(4) OVER w, ntile(1000) OVER w, percent_rank() OVER w FROM t WINDOW w AS (PARTITION BY s, g ORDER BY id);
SELECT id, rank() OVER (ORDER BY s NULLS LAST, c) + 1, sum(v) OVER (ORDER BY s NULLS LAST, c) FROM t;
CREATE TABLE f USING parquet AS SELECT id, element_at(array(0.0D, -0.0D, double('NaN'), NULL, 1.5D), CAST(id % 5 + 1 AS INT)) AS x, array(id % 2, NULL) AS a FROM range(20);
SELECT id, x, rank() OVER (PARTITION BY a ORDER BY x), count(*) OVER (PARTITION BY x) FROM f;
