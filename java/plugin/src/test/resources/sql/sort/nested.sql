-- Nulls inside arrays and structs come first, and last under DESC, whatever NULLS FIRST or LAST says.
CREATE TABLE t(id INT, a ARRAY<DOUBLE>, s STRUCT<k: STRING, v: ARRAY<INT>>, m MAP<INT, STRING>) USING parquet;
INSERT INTO t VALUES
  (1, array(), struct('', array()), map()),
  (2, array(NULL), struct(NULL, array(1)), map(1, NULL)),
  (3, NULL, NULL, NULL),
  (4, array(0.0D, 2), struct('a', NULL), map(2, 'two', 1, 'one')),
  (5, array(double('-0.0'), 1), struct('a', array(NULL, 1)), map(3, 'a string too long for a view')),
  (6, array(double('NaN')), struct('a', array(0)), NULL),
  (7, array(0.0D), struct(NULL, NULL), map());
SELECT * FROM t ORDER BY a NULLS LAST;
SELECT * FROM t ORDER BY a DESC NULLS FIRST;
SELECT id FROM t ORDER BY s;
SELECT id, m FROM t ORDER BY s DESC LIMIT 5;
