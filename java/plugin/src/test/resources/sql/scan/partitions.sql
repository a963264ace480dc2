-- Partition values are constants that conditions may mix with stored columns, and buckets need no shuffle.
CREATE TABLE t USING parquet PARTITIONED BY (day, name, price) AS
  SELECT id, date_add(DATE '2020-01-01', CAST(id % 2 AS INT)) AS day,
    IF(id % 3 = 0, NULL, 'a name of 100% length') AS name, CAST(id % 2 AS DECIMAL(25,1)) AS price FROM range(0, 60, 1, 1);
SELECT * FROM t;
SELECT name, count(*) FROM t WHERE day = DATE '2020-01-02' GROUP BY name;
SELECT id FROM t WHERE name IS NULL OR id < 10;
SELECT id FROM t WHERE day > DATE '2030-01-01';
CREATE TABLE b USING parquet CLUSTERED BY (k) INTO 4 BUCKETS AS SELECT id % 10 AS k, id FROM range(0, 100, 1, 1);
SET spark.sql.autoBroadcastJoinThreshold=-1;
SELECT k, sum(id) FROM b GROUP BY k;
SELECT b.id, t.name FROM b JOIN t ON b.k = t.id;
SELECT id FROM b WHERE k = 3;
