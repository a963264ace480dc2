-- A sort keeps ties in arrival order, also when it spills.
CREATE TABLE t USING parquet AS SELECT id, id * 7919 % 5 AS k, 'name ' || id % 3 AS s FROM range(0, 120, 1, 1);
-- order: exact
SELECT id FROM t SORT BY k DESC;
-- order: exact
SELECT id FROM t SORT BY s, id % 2;
