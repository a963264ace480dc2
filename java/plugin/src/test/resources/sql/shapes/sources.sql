-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, 'a long enough string ' || id s FROM range(0, 300, 1, 3);
-- order: exact
SELECT * FROM range(100, -7, -3, 4);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM range(3, 50, 4, 5) UNION ALL SELECT id, spark_partition_id() FROM range(0, 2, 1, 5);
SELECT * FROM range(5, 5) UNION ALL SELECT * FROM range(9, 5) UNION ALL SELECT * FROM range(2);
SELECT * FROM range(9223372036854775800, 9223372036854775807, 5, 3);
SELECT * FROM range(-9223372036854775800, -9223372036854775808, -5, 3);
-- allow: Spark operator Range
SELECT * FROM range(-9223372036854775808, 9223372036854775807, 9223372036854775807, 4);
SELECT count(*), sum(a.id) FROM range(1000) a JOIN range(0, 1000, 7) b USING (id);
SELECT * FROM t JOIN VALUES (1L, array('a')), (7L, NULL) AS v(id, x) USING (id);
SELECT k, sum(n) FROM VALUES ('a', 1), ('b', 2), ('a', 3) AS v(k, n) GROUP BY k;
SELECT id FROM t WHERE id < 3 UNION ALL SELECT 5;
SELECT (SELECT max(id) FROM t) + 1;
SELECT explode(array(1, 2));
-- Spark collects these rows without a job.
SELECT * FROM VALUES (1), (2);
