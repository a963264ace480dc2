-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ CAST(id AS INT) - 4 AS i,
  IF(id = 3, NULL, slice(array('a', NULL, 'a string too long for a view'), 1, CAST(id % 4 AS INT))) AS a,
  array(named_struct('n', id, 'more', array(id))) AS r,
  IF(id = 5, NULL, map('a', id, concat('k', id % 3), NULL)) AS m, map(CAST('NaN' AS DOUBLE), 1, 0D, 2) AS f
FROM range(10);
SELECT get(a, i), try_element_at(a, nullif(i, 0)), r[0].n, element_at(r, -1).more[0] FROM t WHERE i <> 2;
SELECT m['a'], m['k1'], element_at(m, concat('k', i)), f[CAST('NaN' AS DOUBLE)], f[i * -0D] FROM t;
SELECT a[i] FROM t;
SELECT element_at(a, 3) FROM t;
SELECT try_element_at(a, i) FROM t;
