CREATE TABLE v USING parquet AS SELECT * FROM VALUES (''), ('a'), ('ab'), ('Twelve Bytes'), ('50% off_peak\\'), ('abab\nab'),
  ('a special packet of slyly special requests, and more than 32 bytes more'), ('naïve café 日本語 😀 end'), (NULL) AS v(s);
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ x.s, y.s s2 FROM v x, v y;
SELECT s LIKE 'a%b', s LIKE '%special%requests%', s LIKE 'a%a%b', s LIKE '%%', s LIKE '_', s LIKE 'a_', s LIKE '%_ end', s LIKE 'na_ve%',
  s LIKE '%日_語%', s LIKE '%\\%%\\_%', s LIKE '50#% %\\\\' ESCAPE '#', s LIKE 'ab%ab_ab', s NOT LIKE '%ab%ab%ab%ab%', s LIKE 'ab%b',
  startswith(s, 'a spe'), endswith(s, 'end'), contains(s, 'more'), contains(s, ''),
  startswith(s, s2), endswith(s, s2), contains(s, s2), concat(s, s2), s || '-' || s2, length(s), length(binary(s)),
  concat(binary(s), X'FF') FROM t;
SELECT s LIKE s2 ESCAPE '#' FROM t;

CREATE TABLE places USING parquet AS SELECT * FROM VALUES (-2147483648), (-30), (-3), (0), (1), (2), (13), (2147483647), (NULL) AS v(n);
CREATE TABLE cuts USING parquet AS SELECT /*+ COALESCE(1) */ s, x.n p, y.n n FROM v, places x, places y;
SELECT substring(s, p, n), substring(s, p), substring(s, 1, 2) FROM cuts;

SELECT upper(s), lower(s) FROM v;

CREATE TABLE broken USING parquet AS SELECT string(b) s FROM VALUES (X'61FF62'), (X'E261626364'), (X'80'), (X'C3A9') AS v(b);
-- allow: Deferred rows
SELECT length(s), binary(substring(s, 2, 1)), s LIKE 'a_b', s LIKE '%a%b%', s LIKE '_' FROM broken;

INSERT OVERWRITE DIRECTORY '${DIR}/unpadded' USING parquet SELECT s FROM v;
CREATE TABLE padded(s CHAR(14)) USING parquet LOCATION '${DIR}/unpadded';
SELECT s, length(s), s = 'ab' FROM padded;
