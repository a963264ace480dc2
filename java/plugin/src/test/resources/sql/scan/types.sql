-- Every type, with nulls, in each page version, codec and storage that Spark writes, read whole and under filters.
CREATE TEMPORARY VIEW source AS SELECT id,
  IF(id % 7 = 0, NULL, id % 2 = 0) AS b, CAST(nullif(id % 100, 3) AS TINYINT) AS t, CAST(id - 500 AS SMALLINT) AS s,
  IF(id BETWEEN 200 AND 500, NULL, CAST(id % 13 AS INT)) AS i, xxhash64(id) AS l,
  CAST(id / 4 AS FLOAT) AS f, IF(id % 50 = 0, double('NaN'), id / -8) AS d,
  CAST(id / 7 AS DECIMAL(7,2)) AS d7, CAST(-id * 1e9 / 7 AS DECIMAL(18,3)) AS d18,
  CAST(IF(id > 700, id * 1e25BD, -id) AS DECIMAL(38,4)) AS d38,
  IF(id % 11 = 0, NULL, concat(repeat('é', CAST(id % 9 AS INT)), IF(id < 300, id % 4, id))) AS str,
  CAST(CAST(id AS STRING) AS BINARY) AS bin, date_add(DATE '1999-12-01', CAST(id AS INT)) AS day,
  timestamp_micros(id * 86400123456 - 1000000000000) AS ts, CAST(timestamp_seconds(id * 999) AS TIMESTAMP_NTZ) AS ntz,
  make_ym_interval(0, CAST(id AS INT)) AS ym, make_dt_interval(CAST(id AS INT)) AS dt
  FROM range(0, 1000, 1, 1);
CREATE TABLE t USING parquet AS SELECT * FROM source;
SET parquet.page.row.count.limit=90;
SET parquet.page.size.row.check.min=10;
SET parquet.dictionary.page.size=400;
SET spark.sql.parquet.compression.codec=gzip;
SET spark.sql.parquet.writeLegacyFormat=true;
SET spark.sql.parquet.outputTimestampType=TIMESTAMP_MILLIS;
INSERT INTO t SELECT * FROM source;
SET parquet.writer.version=v2;
SET spark.sql.parquet.compression.codec=lz4;
INSERT INTO t SELECT * FROM source;
SET spark.sql.parquet.compression.codec=zstd;
SET spark.sql.parquet.writeLegacyFormat=false;
SET spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS;
SET parquet.enable.dictionary=false;
INSERT INTO t SELECT * FROM source;
SET spark.sql.parquet.compression.codec=none;
SET parquet.writer.version=v1;
INSERT INTO t SELECT * FROM source;
-- order: exact
SELECT * FROM t;
-- order: exact
SELECT * FROM t WHERE i = 5 AND b AND l > 0;
SELECT id, str FROM t WHERE i IS NULL OR d7 < 1.5;
SELECT id FROM t WHERE d > 5;
SELECT id FROM t WHERE str > 'z' AND d38 < -100 AND ts >= TIMESTAMP '1970-03-01 00:00:00';
SELECT id FROM t WHERE str LIKE 'éé1%' OR day IN (DATE '2000-01-01', DATE '2002-02-02') OR t <=> 99;
SELECT count(*) FROM t;
