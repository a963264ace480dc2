-- This file holds with -Pspark=3.5 too, whose Scala 2.12 has another hash set.
CREATE TABLE t USING parquet AS SELECT id, id % 3 AS g, nullif(hash(id % 90), hash(7L)) AS i, xxhash64(id % 70) - id % 2 AS l,
  -id AS minus, id % 4 = 0 AS flag, CAST(-id % 128 AS TINYINT) AS tiny, left(sha1(string(id % 200)), CAST(id % 20 AS INT)) AS s,
  unhex(left(sha1(string(id)), CAST(id % 5 * 2 AS INT))) AS b, timestamp_micros(id * 99999999999) AS instant,
  array(id % 9, NULL, id % 4) AS list, named_struct('a', id % 11, 'b', string(id % 5)) AS record,
  CAST(xxhash64(id) % 100000 / 100 AS DECIMAL(20,2)) AS short,
  CAST(shiftright(xxhash64(id), CAST(id % 64 AS INT)) AS DECIMAL(20,0)) * 123456789012345BD AS whole,
  CAST(shiftright(xxhash64(id), CAST(id % 64 AS INT)) AS DECIMAL(19,0)) * 0.000001BD AS any_length,
  CAST((id * 2 + 1) * 100000000000000000BD + 0.125 AS DECIMAL(38,10)) * IF(id % 2 = 0, 1BD, -1BD) AS long
FROM range(0, 400, 1, 1);
SELECT g, collect_set(i), collect_set(l), collect_set(minus), collect_set(flag), collect_set(tiny), collect_set(s), collect_set(b),
  collect_set(instant), collect_set(list), collect_set(record), collect_set(short), collect_set(whole), collect_set(long) FROM t GROUP BY g;
SELECT collect_set(l), collect_set(s) FILTER (WHERE id < 15), collect_set(i) FILTER (WHERE id < 29), collect_set(long) FROM t;
-- Only the JVM knows the hash of a fraction of 16 to 18 digits.
-- allow: Deferred rows
SELECT g, collect_set(any_length) FROM t GROUP BY g;
SELECT id, collect_set(l) OVER w, collect_set(s) OVER w, collect_set(record) OVER w, collect_set(long) OVER w
FROM t WHERE id < 150 WINDOW w AS (PARTITION BY g ORDER BY id);
