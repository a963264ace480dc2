-- rerun: aqe off
CREATE TABLE l USING parquet AS SELECT id, IF(id % 11 = 0, NULL, CAST(id % 17 AS INT)) AS k,
  CAST(id % 3 AS SMALLINT) AS j, concat('a rather long key ', id % 13) AS s FROM range(0, 90, 1, 2);
CREATE TABLE r USING parquet AS SELECT id, IF(id % 7 = 0, NULL, CAST(id % 12 + 9 AS INT)) AS k,
  CAST(id % 2 AS SMALLINT) AS j, concat('a rather long key ', id % 20) AS s FROM range(0, 30, 1, 2);
SELECT id, (SELECT max(k) FROM r) + k FROM l WHERE id > (SELECT avg(id) FROM r);
SELECT id FROM l WHERE k = (SELECT max(k) FROM r WHERE id % 50 = 49);
SELECT j, sum(id) FROM l GROUP BY j HAVING sum(id) > (SELECT sum(id) / 3 FROM l);
SELECT id, (SELECT count(*) FROM r WHERE r.k = l.k) FROM l;
SELECT (SELECT k FROM r WHERE j = 1) + id FROM l;
-- Exchanges that differ only in a literal, a function, a column or a join type are not reused.
SET spark.sql.autoBroadcastJoinThreshold = -1;
SELECT * FROM (SELECT k, sum(id + 1) FROM l GROUP BY k) JOIN (SELECT k, sum(id + 2) FROM l GROUP BY k) USING (k);
SELECT * FROM (SELECT k, min(id) FROM l GROUP BY k) JOIN (SELECT k, max(id) FROM l GROUP BY k) USING (k);
SELECT * FROM (SELECT k, count(*) FILTER (WHERE j = 0) FROM l GROUP BY k)
  JOIN (SELECT k, count(*) FILTER (WHERE j = 1) FROM l GROUP BY k) USING (k);
SELECT * FROM (SELECT j, sum(id) FROM l SEMI JOIN r USING (k) GROUP BY j)
  JOIN (SELECT j, sum(id) FROM l ANTI JOIN r USING (k) GROUP BY j) USING (j);
