SELECT count(*), count(revenue), min(event_date), max(event_date) FROM clicks;

SELECT sum(revenue), avg(load_millis), max(screen_width * 1.0 * screen_height) FROM clicks WHERE NOT is_robot;

SELECT campaign, count(*) n, sum(revenue) FROM clicks WHERE campaign > 0 GROUP BY campaign ORDER BY n DESC, campaign;

SELECT count(DISTINCT user_id) FROM clicks;

SELECT count(DISTINCT url) FROM clicks;

SELECT count(DISTINCT search_phrase), count(DISTINCT visit_id), count(*) FROM clicks WHERE search_engine > 0;

SELECT region, count(DISTINCT user_id) users, count(*), avg(load_millis) FROM clicks
GROUP BY region ORDER BY users DESC, region LIMIT 20;

SELECT locale, device, count(DISTINCT user_id) users FROM clicks WHERE device <> ''
GROUP BY locale, device ORDER BY users DESC, locale, device LIMIT 20;

SELECT search_phrase, count(*) n FROM clicks WHERE search_phrase <> ''
GROUP BY search_phrase ORDER BY n DESC, search_phrase LIMIT 20;

SELECT search_engine, search_phrase, count(DISTINCT user_id) users FROM clicks WHERE search_phrase <> ''
GROUP BY search_engine, search_phrase ORDER BY users DESC, search_engine, search_phrase LIMIT 20;

SELECT user_id, count(*) n, sum(load_millis) FROM clicks GROUP BY user_id ORDER BY n DESC, user_id LIMIT 20;

SELECT user_id, hour(event_time) h, search_phrase, count(*) n FROM clicks
GROUP BY user_id, h, search_phrase ORDER BY n DESC, user_id, h, search_phrase LIMIT 20;

SELECT click_id, client_ip, count(*) n, max(load_millis) slowest, avg(counter3) FROM clicks
GROUP BY click_id, client_ip ORDER BY n DESC, slowest DESC, click_id, client_ip LIMIT 20;

SELECT url, count(*) n FROM clicks GROUP BY url ORDER BY n DESC, url LIMIT 20;

SELECT title, count(*) n, count(revenue) FROM clicks WHERE status = 200 AND NOT is_refresh
GROUP BY title ORDER BY n DESC, title LIMIT 20;

SELECT referrer, url, count(*) n FROM clicks
WHERE site_id = 1 AND event_date BETWEEN DATE '2024-07-08' AND DATE '2024-07-21'
GROUP BY referrer, url ORDER BY n DESC, referrer, url LIMIT 20 OFFSET 200;

SELECT count(*) FROM clicks WHERE url LIKE '%bicycle/repair%';

SELECT search_phrase, min(url), max(title), count(*) n FROM clicks
WHERE title LIKE '%погода%' AND url NOT LIKE '%/forum%' AND search_phrase <> ''
GROUP BY search_phrase ORDER BY n DESC, search_phrase LIMIT 20;

SELECT click_id, user_id, url, title, referrer, search_phrase, device, region, revenue, tag1, tag2, counter1, counter8
FROM clicks WHERE referrer LIKE '%hotel%cheap%' ORDER BY load_millis DESC, click_id LIMIT 20;

SELECT search_phrase, click_id FROM clicks WHERE search_phrase <> '' ORDER BY search_phrase DESC, click_id LIMIT 20;

SELECT click_id, url FROM clicks WHERE client_ip BETWEEN 1000000 AND 3000000 AND counter8 > 1000;

SELECT site_id, avg(length(title)), max(length(url)), count(*) n FROM clicks
GROUP BY site_id HAVING count(*) > 100 ORDER BY n DESC, site_id LIMIT 20;

SELECT regexp_replace(regexp_replace(referrer, '^https?://(www[.])?', ''), '/.*$', '') host, count(*) n, min(referrer)
FROM clicks WHERE referrer <> '' GROUP BY host ORDER BY n DESC, host LIMIT 20;

SELECT CAST(bucket AS STRING) since, n, errors FROM (
  SELECT date_trunc('hour', event_time) bucket, count(*) n, sum(CASE WHEN status >= 400 THEN 1 ELSE 0 END) errors
  FROM clicks WHERE NOT is_robot GROUP BY bucket) hourly
ORDER BY since;

SELECT CAST(bucket AS STRING) since, site_id, users FROM (
  SELECT date_trunc('minute', event_time) bucket, site_id, count(DISTINCT user_id) users
  FROM clicks WHERE event_date >= DATE '2024-07-25' GROUP BY bucket, site_id) by_minute
ORDER BY users DESC, since, site_id LIMIT 20;

SELECT CASE WHEN search_engine > 0 THEN 'search' WHEN referrer = '' THEN 'direct' ELSE 'link' END origin, tag1, browser,
  count(*) n, sum(counter1 + counter2), sum(counter4), sum(counter5), sum(counter6), sum(counter7), avg(screen_width)
FROM clicks GROUP BY origin, tag1, browser ORDER BY n DESC, origin, tag1, browser LIMIT 20;
