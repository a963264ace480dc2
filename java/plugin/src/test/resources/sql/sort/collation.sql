-- The engine orders strings by their bytes, so other collations stay on Spark.
CREATE TABLE t(id INT, s STRING) USING parquet;
INSERT INTO t VALUES (1, 'b'), (2, 'A'), (3, 'a'), (4, 'B');
-- allow: TakeOrderedAndProject
SELECT id FROM t ORDER BY s COLLATE UTF8_LCASE, id LIMIT 3;
