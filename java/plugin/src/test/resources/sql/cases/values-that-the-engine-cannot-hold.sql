CREATE TABLE t USING parquet AS SELECT id, CAST(id % 7 AS INT) k, concat('s', id % 5) s, date_add(DATE'2020-01-30', CAST(id AS INT)) d FROM range(0, 40, 1, 2);
SELECT CAST(d + make_interval(0, k) AS STRING), CAST(d - make_interval(0, k) AS STRING) FROM t;
SELECT id FROM t WHERE s LIKE CAST(X'73FF25' AS STRING) OR s IN ('s1', CAST(X'FF' AS STRING)) OR contains(s, CAST(X'FE' AS STRING));
SELECT s LIKE (SELECT max(concat(s, CAST(X'FF' AS STRING))) FROM t) FROM t;
SET spark.sql.legacy.allowNegativeScaleOfDecimal = true;
SELECT CAST(CAST(k AS DECIMAL(3, 0)) * 1E2BD AS STRING), CAST(CAST(k AS DECIMAL(3, 0)) * 1E2BD AS DOUBLE) FROM t;
