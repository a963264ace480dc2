-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ int(id) id, nullif(int(id % 5), 4) n,
  IF(id % 7 = 0, NULL, slice(array(3, int(id), NULL, 0), 1, int(id % 5))) a,
  IF(id % 2 = 0, array('1', 'not a number'), array('2', NULL, '1')) s FROM range(40);
CREATE TABLE big USING parquet AS SELECT id, sequence(0L, 70000 * id) a FROM range(3);

SELECT transform(a, x -> transform(a, x -> x + n)), transform(a, (x, i) -> filter(a, y -> y > x - i AND y < id)),
  array_sort(transform(a, x -> -x)) FROM t;
SELECT id FROM t WHERE exists(a, x -> x = n) OR forall(a, x -> x > 2);
SELECT sum(aggregate(a, n, (sum, x) -> sum + coalesce(x, 0), sum -> sum * 2)) FROM t GROUP BY filter(a, x -> x < 4);

-- An array may be longer than any batch.
SELECT hash(transform(a, (x, i) -> a[size(a) - i - 1] * x + id)), size(filter(a, x -> x % 3 = id)), exists(a, x -> x = 139999),
  hash(zip_with(a, reverse(a), (x, y) -> string(x - y))), hash(array_sort(transform(a, x -> string(x % 999)))) FROM big;
-- allow: Deferred rows
SELECT aggregate(a, 0L, (sum, x) -> sum + x) FROM big;

-- An element that Spark does not reach cannot fail.
SELECT transform(a, x -> IF(x = 0, NULL, 6 / x)), filter(a, x -> x != 0 AND 6 % x = 0) FROM t;
SET spark.sql.ansi.enabled=true;
-- allow: Deferred rows
SELECT exists(s, x -> int(x) = 1), forall(s, x -> int(x) > 1), IF(id % 2 = 1, transform(s, x -> int(x)), NULL) FROM t;
-- allow: Deferred rows
SELECT exists(s, x -> int(x) = 2) FROM t;
-- allow: Deferred rows
SELECT transform(s, x -> concat(string(nullif(id % 2, 0)), int(x))) FROM t;

-- A lambda may hold a JVM expression. It stays with Spark if that one has effects, or reads a captured array.
-- allow: JVM expression
SELECT transform(s, x -> concat(xpath_string(concat('<a>', x, n, '</a>'), 'a'), id)),
  transform(a, x -> to_xml(struct(x, s))), transform(sort_array(a), x -> x + rand(1)),
  transform(a, x -> IF(x < 0, raise_error('never'), x)), array_sort(reverse(a), (x, y) -> coalesce(x % 3 - y % 3, 0)) FROM t;

SET spark.sql.legacy.followThreeValuedLogicInArrayExists=false;
SELECT exists(a, x -> x > 20) FROM t;
