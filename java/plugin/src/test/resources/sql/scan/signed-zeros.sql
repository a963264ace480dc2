-- Spark's dictionary filter would skip the file that has only the other zero. The engine must not.
SET parquet.filter.dictionary.enabled=false;
CREATE TABLE t USING parquet AS SELECT id, double(if(id < 50, '0.0', '-0.0')) d FROM range(0, 100, 1, 2);
SELECT id FROM t WHERE d = double('-0.0');
SELECT id FROM t WHERE d = 0D;
SELECT id FROM t WHERE d IN (0D, 7D);
