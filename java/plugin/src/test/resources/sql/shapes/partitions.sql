-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, 'a long enough string ' || id s FROM range(0, 300, 1, 3);
CREATE TABLE nothing (id BIGINT) USING parquet;
-- order: exact
SELECT /*+ COALESCE(2) */ * FROM range(0, 50, 1, 7);
SELECT id % 3, first(s), count(*) FROM (SELECT /*+ COALESCE(1) */ * FROM t) GROUP BY 1;
SELECT count(*) FROM (SELECT /*+ COALESCE(1) */ * FROM nothing);
SELECT /*+ COALESCE(1) */ id % 5, count(*) FROM t GROUP BY 1;
SELECT * FROM t TABLESAMPLE (30 PERCENT) REPEATABLE (7) WHERE id % 2 = 0;
SELECT * FROM t TABLESAMPLE (0 PERCENT) REPEATABLE (7) UNION ALL SELECT * FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (8);
SELECT * FROM (SELECT * FROM t UNION ALL SELECT * FROM t) TABLESAMPLE (10 PERCENT) REPEATABLE (9);
SELECT /*+ BROADCAST(r) */ * FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (1) JOIN range(0, 300, 9) r USING (id);
-- order: exact
SELECT * FROM range(0, 50, 1, 7) LIMIT 20 OFFSET 9;
-- order: exact
SELECT * FROM range(0, 50, 1, 7) OFFSET 45;
-- The last partition would fail, and is never run.
SELECT 10 DIV (id - 45) FROM range(0, 50, 1, 7) LIMIT 3;
