CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ int(id) id, concat('k', id % 3) k,
  IF(id % 7 = 0, NULL, slice(array(3, int(id), NULL, 3), 1, int(id % 5))) a,
  IF(id % 2 = 0, map('k1', 'a', 'k0', NULL), map('k0', NULL, 'k1', 'a')) m FROM range(30);

SELECT m, count(*) FROM t GROUP BY m;
-- allow: Deferred rows
SELECT map('b', 1, 'a', nullif(id % 3, 0)) counts, count(*) FROM t GROUP BY counts;

-- Each of several rows with a repeated key fails as the first does.
-- allow: Deferred rows
SELECT map(k, 1, 'k1', 2) FROM t;
-- allow: Deferred rows
SELECT transform_keys(m, (key, value) -> k) FROM t;
-- allow: Deferred rows
SELECT map_from_arrays(a, array(1, 2)) FROM t;
-- allow: Deferred rows
SELECT map(1, id / (id - id), int(k), 2D) FROM t;

SET spark.sql.mapKeyDedupPolicy=last_win;
SELECT map(k, 1, 'k1', id, 'k2', NULL), map_concat(m, map(k, 'a string too long for a view'), m), transform_keys(m, (key, value) -> k),
  map_from_entries(arrays_zip(array(k, 'k0', 'k1', k), a)), map_from_arrays(array(array(k), array('k1')), array(id, 0)) FROM t;

SET spark.sql.legacy.negativeIndexInArrayInsert=true;
SELECT array_insert(a, -1 - id % 7, id), array_append(a, id), array_prepend(a, id) FROM t;
