-- The jobs of the ETL suite. jobs.py has the same in PySpark.

-- name: parse_logs
SELECT regexp_extract(line, '^(\\S+) ', 1) AS address,
  to_timestamp(regexp_extract(line, '\\[([^\\]]+)\\]', 1), 'dd/MMM/yyyy:HH:mm:ss Z') AS at,
  regexp_extract(line, '"(\\w+) (\\S+) HTTP', 1) AS method, regexp_extract(line, '"(\\w+) (\\S+) HTTP', 2) AS path,
  CAST(regexp_extract(line, '" (\\d{3}) ', 1) AS INT) AS status,
  try_cast(regexp_extract(line, '" \\d{3} (\\S+)', 1) AS BIGINT) AS bytes
FROM logs WHERE line RLIKE '^\\d+\\.\\d+\\.\\d+\\.\\d+ '

-- name: error_rates
SELECT date_trunc('hour', to_timestamp(substring(words[3], 2), 'dd/MMM/yyyy:HH:mm:ss')) AS hour,
  regexp_replace(substring_index(words[6], '?', 1), '/\\d+', '/:id') AS route,
  count(*) AS requests, count_if(words[8] >= '500') AS errors
FROM (SELECT split(line, ' ') AS words FROM logs) WHERE size(words) > 9 GROUP BY ALL

-- name: browsers
SELECT CASE WHEN lower(agent) RLIKE 'bot|crawl|spider|curl' THEN 'robot' WHEN agent LIKE '%Firefox/%' THEN 'firefox'
    WHEN agent LIKE '%Chrome/%' THEN 'chrome' ELSE 'other' END AS browser,
  regexp_extract(agent, '(?:Chrome|Firefox|Version)/(\\d+)', 1) AS version, count(DISTINCT address) AS visitors
FROM (SELECT split_part(line, '"', 6) AS agent, substring_index(line, ' ', 1) AS address FROM logs) GROUP BY ALL

-- name: json_fields
SELECT event_id, get_json_object(payload, '$.session') AS session, get_json_object(payload, '$.device.os') AS os,
  CAST(get_json_object(payload, '$.geo.lat') AS DOUBLE) AS lat, get_json_object(payload, '$.items[0].sku') AS sku
FROM events

-- name: json_revenue
SELECT parsed.geo.country, item.sku, sum(item.price * item.quantity) AS revenue
FROM (SELECT from_json(payload,
  'geo STRUCT<country: STRING>, items ARRAY<STRUCT<sku: STRING, quantity: INT, price: DECIMAL(9, 2)>>') AS parsed FROM events)
LATERAL VIEW explode(parsed.items) AS item GROUP BY ALL

-- name: json_export
SELECT string(order_id) AS key, to_json(struct(order_id, customer_id, updated_at, status, items)) AS value FROM orders

-- name: latest_orders
SELECT order_id, customer_id, updated_at, status, amount, items
FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY updated_at DESC) AS age FROM orders) WHERE age = 1

-- name: distinct_visits
SELECT DISTINCT user_id, to_date(at) AS day, substring_index(url, '?', 1) AS page FROM events

-- name: sessions
SELECT user_id, session, min(at) AS started, unix_timestamp(max(at)) - unix_timestamp(min(at)) AS seconds, count(*) AS events
FROM (
  SELECT user_id, at, sum(starts) OVER (PARTITION BY user_id ORDER BY at) AS session
  FROM (SELECT user_id, at, if(at > lag(at) OVER (PARTITION BY user_id ORDER BY at) + INTERVAL 30 MINUTES, 1, 0) AS starts FROM events))
GROUP BY user_id, session

-- name: pivot_kinds
SELECT * FROM (SELECT user_id, weekofyear(at) AS week, kind FROM events)
PIVOT (count(*) FOR kind IN ('view', 'search', 'cart', 'buy'))

-- name: unpivot_readings
SELECT machine, sensor, count(*) AS readings, max(value) AS peak
FROM readings UNPIVOT (value FOR sensor IN (EACH{s#})) GROUP BY machine, sensor

-- name: order_lines
SELECT order_id, position, item.sku, round(item.price * item.quantity * 1.19, 2) AS gross
FROM orders LATERAL VIEW posexplode(items) AS position, item WHERE item.quantity > 0

-- name: user_interests
SELECT user_id, concat_ws(',', sort_array(collect_set(tag))) AS interests
FROM events LATERAL VIEW explode(tags) AS tag GROUP BY user_id

-- name: basket_totals
SELECT order_id, aggregate(filter(items, i -> i.quantity > 0), 0L, (total, i) -> total + CAST(i.price * 100 AS BIGINT) * i.quantity) AS cents,
  array_join(array_sort(array_distinct(transform(items, i -> lower(i.sku)))), '|') AS skus, exists(items, i -> i.price > 450) AS dear
FROM orders

-- name: surrogate_keys
SELECT sha2(concat_ws('||', customer_id, changed), 256) AS key,
  md5(concat_ws('|', upper(trim(name)), coalesce(email, ''), phone, address)) AS digest, xxhash64(customer_id, country) AS bucket
FROM customers

-- name: clean_customers
SELECT customer_id, initcap(regexp_replace(trim(name), '\\s+', ' ')) AS name,
  if(email LIKE '%@%.%', lower(trim(email)), NULL) AS email, regexp_replace(phone, '[^0-9]', '') AS phone,
  trim(split(address, ',')[1]) AS city, right(address, 5) AS zip, upper(trim(country)) AS country, date_format(changed, 'yyyyMM') AS month
FROM customers

-- name: type_orders
SELECT order_id, try_cast(amount AS DECIMAL(10, 2)) AS amount, to_date(ordered) AS ordered, last_day(ordered) AS billed,
  datediff(try_to_timestamp(shipped, 'dd.MM.yyyy HH:mm'), ordered) AS days, lower(trim(status)) IN ('paid', 'shipped') AS settled
FROM orders

-- name: customer_history
SELECT customer_id, tier, country, changed AS valid_from,
  coalesce(date_sub(lead(changed) OVER (PARTITION BY customer_id ORDER BY changed), 1), DATE '9999-12-31') AS valid_to
FROM (
  SELECT customer_id, changed, tier, upper(trim(country)) AS country,
    lag(struct(tier, upper(trim(country)) AS country)) OVER (PARTITION BY customer_id ORDER BY changed) AS before
  FROM customers)
WHERE NOT before <=> struct(tier, country)

-- name: wide_cleaning
SELECT reading_id, EACH{round(least(greatest(coalesce(s#, 0), 0), 4000) * 0.1, 1) AS s#} FROM readings

-- name: skewed_enrichment
SELECT event_id, kind, url, name, address
FROM events LEFT JOIN (SELECT customer_id, max_by(name, changed) AS name, max_by(address, changed) AS address FROM customers GROUP BY 1)
ON user_id = customer_id

-- name: campaigns
SELECT parse_url(url, 'QUERY', 'utm_source') AS source, url_decode(parse_url(url, 'QUERY', 'utm_campaign')) AS campaign,
  to_date(from_utc_timestamp(at, 'Asia/Tokyo')) AS day, approx_count_distinct(user_id) AS users, count_if(kind = 'buy') AS sales
FROM events GROUP BY ALL

-- name: order_statistics
SELECT trunc(ordered, 'month') AS month, lower(trim(status)) AS status, count(DISTINCT customer_id) AS customers,
  median(try_cast(amount AS DOUBLE)) AS middle, percentile(size(items), 0.9) AS large_basket
FROM orders GROUP BY 1, 2
