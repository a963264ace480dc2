-- rerun: ansi off
CREATE TABLE t USING parquet AS
SELECT /*+ COALESCE(1) */ date_add(DATE'1899-12-25', CAST(id * 97 AS INT)) d, nullif(CAST(id - 100 AS INT), 0) n,
  nullif(timestamp_micros(id * 987654321987 - 1000001), timestamp_micros(-1000001)) ts FROM range(500);
SELECT year(d), d + n, date_sub(d, n), datediff(d, DATE'2000-02-29'), date(string(d + n)), year(date_add(d, 2147483647)) FROM t;
SELECT w.start, w.end, window_time(w), c FROM (SELECT window(ts, '400 days', '100 days') w, count(*) c FROM t GROUP BY 1);
SELECT n, unix_timestamp(ts, NULL), unix_timestamp(d, 'no pattern'), to_timestamp_ntz(ts, 'y'), to_date(ts, 'y') FROM t;
SELECT n, from_utc_timestamp(ts, (SELECT max(IF(n > 0, 'Asia/Tehran', NULL)) FROM t)) FROM t;
-- allow: Deferred rows
SELECT from_utc_timestamp(ts, IF(n > 0, 'Asia/Tehran', 'UTC')) FROM t;
-- allow: JVM expression
SELECT date_format(ts, 'G zzzz') FROM t;

CREATE TABLE spelt USING parquet AS SELECT * FROM VALUES ('2024-02-29'), ('2023-02-29'), ('0000-01-01'), ('1582-10-10'),
  ('2024-1-5'), ('2024-01-05 junk'), ('junk'), (NULL) AS v(s);
SELECT s, string(try_cast(s AS DATE)), try_cast(s AS TIMESTAMP), try_to_timestamp(s, 'yyyy-MM-dd') FROM spelt;

SET spark.sql.ansi.enabled=true;
SELECT date(s) FROM spelt;
SELECT to_date(s, 'yyyy-MM-dd') FROM spelt;
SELECT next_day(d, 'someday') FROM t;

SET spark.sql.ansi.enabled=false;
SELECT int(d), boolean(d), boolean(ts), timestamp(n > 0), next_day(d, 'someday') FROM t;

SET spark.sql.legacy.timeParserPolicy=exception;
SELECT to_date(s, 'yyyy-MM-dd') FROM spelt;
-- allow: Deferred rows
SELECT to_date(s, 'yyyy-MM-dd') FROM spelt WHERE s IN ('junk', '2024-02-29');

SET spark.sql.legacy.timeParserPolicy=legacy;
-- allow: JVM expression
SELECT to_date(s, 'yyyy-MM-dd'), string(date(s)), date_format(date(s), 'y u') FROM spelt;
SELECT to_timestamp_ntz(s, 'yyyy-MM-dd'), string(timestamp(s)) FROM spelt;
