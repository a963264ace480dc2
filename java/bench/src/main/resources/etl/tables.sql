-- The tables of the ETL suite. ROWS is a million times the scale, ?NAME is a random number that depends on the name
-- and the row, and EACH{...} repeats an item for each sensor number #.

-- name: logs
SELECT if(?broken % 50 = 0, concat('upstream timed out while reading ', hex(?junk)), concat(
  ?a % 223 + 1, '.', ?b % 256, '.', ?c % 16, '.', ?d % 256, ' - ', if(?user % 4 = 0, concat('user', ?who % 50000), '-'),
  ' [', date_format(timestamp_seconds(1709251200 + id * 5000000 DIV ROWS), 'dd/MMM/yyyy:HH:mm:ss Z'), '] "',
  elt(int(?method % 5) + 1, 'GET', 'GET', 'GET', 'POST', 'PUT'), ' /',
  elt(int(?area % 4) + 1, 'api/v2/orders/', 'shop/item/', 'static/img/', 'api/v2/users/'), ?page % 200000,
  if(?query % 3 = 0, concat(chr(63), 'page=', ?number % 40), ''), ' HTTP/1.1" ',
  elt(int(?status % 8) + 1, '200', '200', '200', '200', '304', '404', '200', '503'), ' ',
  if(?empty % 20 = 0, '-', string(?size % 90000)), ' "https://shop.example/c/', ?from % 900, '" "',
  elt(int(?agent % 5) + 1,
    concat('Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/', 110 + ?v % 15, '.0.0.0 Safari/537.36'),
    concat('Mozilla/5.0 (iPhone; CPU iPhone OS 17_', ?v % 6, ' like Mac OS X) Version/17.0 Mobile/15E148 Safari/604.1'),
    concat('Mozilla/5.0 (X11; Linux x86_64; rv:109.0) Gecko/20100101 Firefox/', 110 + ?v % 15, '.0'),
    'Mozilla/5.0 (compatible; ExampleBot/2.1; +https://search.example/bot)', 'curl/8.5.0'), '"')) AS line
FROM range(0, ROWS, 1, 4)

-- name: events
SELECT
  id DIV 20 * 19 + least(id % 20, 18) AS event_id,
  if(?guest % 4 = 0, 0, ?user % (ROWS DIV 10)) AS user_id,
  timestamp_millis(1709251200000 + ?time % 5000000000) AS at,
  elt(int(?kind % 8) + 1, 'view', 'view', 'view', 'view', 'search', 'search', 'cart', 'buy') AS kind,
  concat('https://shop.example/', elt(int(?area % 3) + 1, 'item/', 'list/', 'help/'), ?page % 50000,
    if(?paid % 2 = 0, concat(chr(63), 'utm_source=', elt(int(?source % 3) + 1, 'mail', 'search', 'social'),
      '&utm_campaign=spring%20sale%20', ?campaign % 200, '&ref=', hex(?ref % 100000000)), '')) AS url,
  transform(sequence(0, int(?tags % 4)), i -> concat('tag-', pmod(xxhash64(id, i), 300))) AS tags,
  left(to_json(named_struct(
    'session', hex(?session),
    'device', named_struct('os', elt(int(?os % 3) + 1, 'android', 'ios', 'linux'), 'width', 320 + ?width % 1600),
    'geo', named_struct('country', elt(int(?country % 4) + 1, 'DE', 'US', 'JP', 'BR'),
      'city', elt(int(?city % 4) + 1, 'München', 'Austin', '東京', 'São Paulo'), 'lat', (?lat % 9000000) / 100000),
    'items', transform(sequence(0, int(?items % 3)), i -> named_struct(
      'sku', concat('SKU-', pmod(xxhash64(id, i), 20000)), 'quantity', i + 1,
      'price', CAST(pmod(xxhash64(i, id), 50000) / 100 AS DECIMAL(9, 2)))),
    'note', if(?note % 10 = 0, 'leave at the "back" door\nthanks', NULL))), if(?cut % 100 = 0, 90, 9999)) AS payload
FROM range(0, ROWS, 1, 4)

-- name: orders
SELECT
  ?order % (ROWS DIV 3) AS order_id,
  ?customer % (ROWS DIV 10) AS customer_id,
  timestamp_seconds(1709251200 + id) AS updated_at,
  elt(int(?status % 5) + 1, 'new', 'PAID', 'paid ', 'shipped', 'returned') AS status,
  CASE ?bad % 40 WHEN 0 THEN 'n/a' WHEN 1 THEN '' ELSE concat(?euros % 900, '.', lpad(string(?cents % 100), 2, '0')) END AS amount,
  date_format(date_add(DATE '2022-01-01', int(?day % 1000)), 'yyyy-MM-dd') AS ordered,
  if(?open % 9 = 0, 'pending', date_format(timestamp_seconds(1640995200 + ?sent % 90000000), 'dd.MM.yyyy HH:mm')) AS shipped,
  transform(sequence(0, int(?items % 6)), i -> named_struct(
    'sku', concat('SKU-', pmod(xxhash64(id, i), 20000)), 'quantity', int(pmod(xxhash64(i, id), 4)),
    'price', CAST(pmod(xxhash64(id, i, i), 50000) / 100 AS DECIMAL(9, 2)))) AS items
FROM range(0, ROWS, 1, 4)

-- name: customers
SELECT
  id % (ROWS DIV 10) AS customer_id,
  date_add(DATE '2020-01-01', int(id DIV (ROWS DIV 10) * 200 + ?day % 200)) AS changed,
  concat(repeat(' ', int(?pad % 3)), elt(int(?first % 6) + 1, 'first', 'ERSTE', 'première', 'Primeiro', 'ПЕРВЫЙ', 'uno'),
    repeat(' ', int(?gap % 2) + 1), 'name', conv(string(id % (ROWS DIV 10)), 10, 26), ' ') AS name,
  if(?no % 25 = 0, 'none', concat(' Customer.', id % (ROWS DIV 10), '@Mail', ?host % 30, '.Example ')) AS email,
  concat('+', ?code % 90 + 1, ' (', ?area % 900 + 100, ') 555-01', lpad(string(?line % 100), 2, '0')) AS phone,
  concat(?house % 200, ' Street ', ?street % 5000, ', City ', ?city % 700, ', ', lpad(string(?zip % 99999), 5, '0')) AS address,
  elt(int(?country % 6) + 1, 'de', 'DE', 'us', 'US ', 'jp', 'br') AS country,
  elt(int(?tier % 3) + 1, 'free', 'free', 'plus') AS tier
FROM range(0, ROWS DIV 2, 1, 4)

-- name: readings
SELECT id AS reading_id, ?machine % 2000 AS machine, EACH{if(?gap# % 30 = 0, NULL, (?s# % 40000 - 4000) / 8) AS s#}
FROM range(0, ROWS DIV 5, 1, 4)
