-- rerun: ansi off
CREATE TABLE t(url STRING) USING parquet;
INSERT INTO t VALUES ('https://example.com/a%20b?q=1'), ('100% not a URL'), (NULL);
SELECT parse_url(url, 'HOST'), try_parse_url(url, 'QUERY', 'q'), try_url_decode(url) FROM t;
SELECT url_decode(url) FROM t;
