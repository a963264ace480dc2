-- rerun: ansi off
CREATE TABLE t USING parquet AS
SELECT id, 'a long enough string ' || id s,
  CASE id % 5 WHEN 0 THEN NULL WHEN 1 THEN array() ELSE array_append(sequence(0, id), NULL) END xs,
  CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN map() ELSE map('k' || id, array(id), 'none', NULL) END m,
  CASE id % 3 WHEN 0 THEN NULL WHEN 1 THEN array() ELSE array(struct(id a, 'x' b), NULL, struct(NULL a, 'y' b)) END ps
FROM range(0, 30, 1, 2);
-- order: exact
SELECT s, xs, explode(xs) FROM t;
SELECT id, explode_outer(xs) FROM t WHERE id % 2 = 0;
SELECT posexplode(xs) FROM t;
SELECT id, posexplode_outer(xs) FROM t;
SELECT id, explode(m) FROM t;
SELECT id, posexplode_outer(m) FROM t;
SELECT id, inline(ps) FROM t;
SELECT id, inline_outer(ps) FROM t;
SELECT id, p.b FROM t LATERAL VIEW OUTER explode(ps) AS p;
SELECT key, count(*), sum(v) FROM t LATERAL VIEW explode(m) AS key, vs LATERAL VIEW OUTER explode(vs) AS v GROUP BY key;
SELECT count(*) FROM t LATERAL VIEW explode(xs) AS x;
SELECT id, explode(array(1, 2, 3)) FROM t;
SELECT id, inline(array(struct(id a, s b), NULL, struct(-id a, 'z' b))) FROM t;
SELECT size(xs), size(m), cardinality(ps), ps.a, ps.b, array(xs, NULL, array(id, 1)), array(s, 'b') FROM t WHERE id != 7;
SELECT explode(array(id, 10 DIV id)) FROM t;
-- order: exact
SELECT id, stack(3, id, s, NULL, 'b', id + 1) FROM t;
SELECT stack(1, xs, m) FROM t;
SELECT stack(2, 10 DIV id, id) FROM t;
SELECT id % 4 FROM t EXCEPT ALL SELECT id % 3 FROM t WHERE id < 9;
SELECT id % 4, 'a' FROM t INTERSECT ALL SELECT id % 3, 'a' FROM t WHERE id < 9;
SELECT json_tuple(s, 'a') FROM t;
-- allow: Spark operator Generate
SELECT e.* FROM t, LATERAL variant_explode(parse_json(string(id))) e;
