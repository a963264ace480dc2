-- Arrays, maps and structs in both of Spark's layouts and many pages, whole, pruned to some fields, and filtered.
CREATE TEMPORARY VIEW source AS SELECT id,
  IF(id % 5 = 0, NULL, transform(slice(sequence(id, id + 5), 1, CAST(id % 4 AS INT)), x -> nullif(x % 9, 2))) AS a,
  array(array(CAST(id AS STRING), NULL), NULL, array()) AS aa,
  IF(id % 3 = 0, NULL, map(id, named_struct('x', nullif(id % 4, 1), 'y', repeat('y', CAST(id % 20 AS INT))), -1, NULL)) AS m,
  IF(id % 4 = 0, NULL, named_struct('n', nullif(id % 6, 0), 'deep', IF(id % 7 = 0, NULL, named_struct('list', array(id / 2))))) AS s,
  array(named_struct('only', id)) AS one
  FROM range(0, 600, 1, 1);
SET parquet.page.row.count.limit=50;
SET parquet.page.size.row.check.min=10;
CREATE TABLE t USING parquet AS SELECT * FROM source;
SET spark.sql.parquet.writeLegacyFormat=true;
INSERT INTO t SELECT * FROM source;
SET parquet.writer.version=v2;
INSERT INTO t SELECT * FROM source;
-- order: exact
SELECT * FROM t;
SELECT * FROM t WHERE id IN (7, 8, 333, 599);
SELECT id, a FROM t WHERE m IS NOT NULL AND id > 420;
