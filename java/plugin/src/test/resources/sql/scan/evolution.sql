-- Files that lack a column, or spell it in another case, are native. Only a split that needs Spark's reader goes to it.
CREATE TABLE early(ID INT, s STRUCT<a: INT>, d DATE) USING parquet LOCATION '${DIR}/data';
INSERT INTO early VALUES (1, named_struct('a', 1), DATE '2001-01-01'), (2, NULL, NULL);
CREATE TABLE t(id INT, s STRUCT<b: STRING, A: INT>, d DATE, added STRING) USING parquet LOCATION '${DIR}/data';
SET spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY;
INSERT INTO t VALUES (3, named_struct('b', 'x', 'A', 3), DATE '1582-10-15', 'new');
SELECT * FROM t;
SELECT id FROM t WHERE added IS NULL;
SELECT id FROM t WHERE added = 'new' OR id = 1;
INSERT INTO t VALUES (4, NULL, DATE '1000-01-01', 'old'), (5, NULL, DATE '1001-01-01', NULL);
SELECT id, added FROM t;
-- allow: Deferred rows
SELECT id, d FROM t WHERE added IS NOT NULL;
CREATE TABLE wide(id BIGINT) USING parquet LOCATION '${DIR}/data';
-- allow: Deferred rows
SELECT id FROM wide WHERE id <> 2;
CREATE TABLE wrong(id STRING) USING parquet LOCATION '${DIR}/data';
SELECT id FROM wrong;
-- allow: the _metadata column
SELECT id, _metadata.file_size FROM t;
SET spark.sql.caseSensitive=true;
SELECT id, added FROM t;
SET spark.sql.files.ignoreCorruptFiles=true;
-- allow: ignoreCorruptFiles
SELECT id FROM t;
