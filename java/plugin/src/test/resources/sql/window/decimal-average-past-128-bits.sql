-- A frame's sum may pass 128 bits where its average still fits. Only results that overflow are deferred.
-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT id, id % 2 AS g,
  CAST(concat(IF(id % 2 = 0, '', '-'), '0.9', repeat(string(id * 7919 % 90 + 10), 18), '7') AS DECIMAL(38,38)) AS fraction,
  CAST(concat(IF(id % 2 = 0, '', '-'), IF(id < 44, '0', '9'), '.9', repeat(string(id * 31 % 90 + 10), 18)) AS DECIMAL(38,37)) AS digit
FROM range(0, 90, 1, 1);
-- allow: Deferred rows
SELECT id, avg(fraction) OVER w, try_avg(digit) OVER w, try_sum(fraction) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
-- allow: Deferred rows
SELECT id, avg(fraction) OVER w, try_avg(digit) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 20 PRECEDING AND 1 FOLLOWING);
SELECT id, avg(digit) OVER (PARTITION BY g ORDER BY id) FROM t WHERE id < 44;
SELECT id, avg(fraction) OVER (PARTITION BY g) FROM t;
CREATE TABLE many USING parquet AS SELECT id, CAST(concat(repeat('9', 29), id + 10000) AS DECIMAL(38,0)) AS n FROM range(0, 18000, 1, 1);
SELECT DISTINCT avg(n) OVER () FROM many;
