-- One file fixes which of two tied rows comes later.
CREATE TABLE t USING parquet AS SELECT id, id % 6 AS k,
  CASE WHEN id % 6 = 0 OR id % 11 = 0 THEN NULL WHEN id = 7 THEN double('NaN') WHEN id = 8 THEN double('-0.0')
    ELSE id * id % 17 / 4D END AS x,
  IF(id % 7 = 0 OR id % 6 = 1, NULL, CAST(id * 31 % 23 - 4 AS INT) | 64) AS y,
  IF(id % 5 = 0, NULL, concat('a rather long name ', id % 13)) AS s, array(id % 3, NULL, id % 4) AS a FROM range(0, 180, 1, 1);
SELECT k, min_by(id, x), max_by(id, x), max_by(y, id), min_by(x, y) FROM t GROUP BY k;
SELECT k, min_by(s, x), max_by(a, s), min_by(id, a), max_by(id, struct(y, s)), max_by(s, y) FILTER (WHERE id < 90) FROM t GROUP BY k;
SELECT min_by(s, x), max_by(id, x), max_by(a, s) FROM t;
SELECT min_by(s, x), max_by(id, y), bit_and(y), bit_xor(id) FROM t WHERE id % 200 = 199;
SELECT k, max_by(DISTINCT y + 1, y), min_by(s, id) FROM t GROUP BY k;
SELECT k, max_by(DISTINCT s, s), count(DISTINCT y), min_by(a, id), bit_xor(DISTINCT y) FROM t GROUP BY k;
SELECT k, bit_and(y), bit_or(y), bit_xor(y), bit_or(CAST(y AS TINYINT)), bit_xor(xxhash64(id)),
  bit_and(CAST(y AS SMALLINT)) FILTER (WHERE x > 2) FROM t GROUP BY k;
SELECT bit_and(y), bit_or(id), bit_xor(DISTINCT y) FROM t;
