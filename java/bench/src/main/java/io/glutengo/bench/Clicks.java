package io.glutengo.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A month of page views in one wide table, with a million rows for each unit of scale. A visit is a
 * few adjacent rows, of one user on one site. Every value depends on the row's number alone.
 */
final class Clicks implements Suite {
  private static final int ROWS_PER_FILE_PAIR = 2_000_000;
  private static final int ROWS_PER_VISIT = 4;
  private static final long FIRST_SECOND = 1_719_792_000; // 1 July 2024
  private static final int SECONDS = 31 * 24 * 3600;
  private static final String[] WORDS =
      """
      news weather recipe cheap flight hotel garden winter shoes phone review video music ticket
      football market river bicycle repair school history family kitchen camera mountain forum
      free best near new old red quick used how why map game book film погода новости купить
      рецепт größe café 天気 旅行
      """
          .strip()
          .split("\\s+");

  @Override
  public String title() {
    return "Clicks";
  }

  @Override
  public List<String> tables() {
    return List.of("clicks");
  }

  @Override
  public String warmUp() {
    return "q8";
  }

  /** DuckDB reads Spark's timestamps in UTC. */
  @Override
  public Map<String, String> sparkSettings() {
    return Map.of("spark.sql.session.timeZone", "UTC");
  }

  @Override
  public List<Query> queries(FileSystem sparkTests, double scale) throws IOException {
    List<Query> queries = new ArrayList<>();
    try (InputStream file = Clicks.class.getResourceAsStream("/clicks.sql")) {
      for (String sql : Options.split(new String(file.readAllBytes(), UTF_8), ";\\s*")) {
        queries.add(new Query("q" + (queries.size() + 1), sql));
      }
    }
    return queries;
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch) {
    long rows = Math.round(scale * 1e6);
    int files = 2 * (int) Math.ceil((double) rows / ROWS_PER_FILE_PAIR);
    return spark
        .range(0, rows, 1, files)
        .selectExpr(
            "id",
            "id div %d AS visit".formatted(ROWS_PER_VISIT),
            "%d + id * %d div %d AS clock".formatted(FIRST_SECOND, SECONDS, rows))
        .selectExpr(
            "*",
            popular("visit", "visitor", rows, 0.25) + " AS visitor",
            popular("visit", "site", 5000, 1) + " AS site",
            popular("id", "page", rows, 0.6) + " AS page",
            popular("visit", "origin", 20_000, 1) + " AS origin",
            popular("visit", "phrase", rows, 0.5) + " AS phrase",
            random("visit", "source", 100) + " AS source")
        .selectExpr(columns());
  }

  private static String[] columns() {
    List<String> columns =
        new ArrayList<>(
            List.of(
                "xxhash64(id, 'click') AS click_id",
                "timestamp_seconds(clock) AS event_time",
                "date_from_unix_date(int(clock div 86400)) AS event_date",
                "shiftrightunsigned(xxhash64(visitor), 1) AS user_id",
                "xxhash64(visit, 'visit') AS visit_id",
                "int(site) AS site_id",
                "concat('https://', %s, site, '.example/', %s, '?page=', page) AS url"
                    .formatted(word("site", 0), words("page", 3, "/")),
                "concat(%s, ' - ', %s, ' ', site) AS title"
                    .formatted(words("page div 2", 6, " "), word("site", 0)),
                """
                CASE WHEN source < 25 THEN '' ELSE concat(if(origin %% 3 = 0, 'http://', \
                'https://www.'), %s, origin, '.example/', %s, '?from=', phrase) END AS referrer\
                """
                    .formatted(word("origin", 0), words("origin + page", 2, "/")),
                "if(source >= 80, %s, '') AS search_phrase".formatted(words("phrase", 4, " ")),
                "smallint(if(source >= 80, %s, 0)) AS search_engine"
                    .formatted(popular("visit", "engine", 40, 1)),
                "smallint(if(source = 50, %s, 0)) AS campaign"
                    .formatted(popular("visit", "campaign", 30, 1)),
                "int(%s) AS region".formatted(popular("visitor", "region", 4000, 1)),
                "hash(visitor, visit % 2) AS client_ip",
                "if(%s = 0, concat('Phone ', %s), '') AS device"
                    .formatted(
                        random("visitor", "mobile", 8), popular("visitor", "device", 150, 1)),
                "smallint(%s) AS browser".formatted(popular("visitor", "browser", 60, 1)),
                "%s AS locale".formatted(oneOf("visitor", "language", "en ru de ja fr es pt zh")),
                "smallint(320 + 80 * %s) AS screen_width".formatted(random("visitor", "width", 30)),
                "smallint(400 + 40 * %s) AS screen_height"
                    .formatted(random("visitor", "height", 20)),
                "%s = 0 AS is_refresh".formatted(random("id", "refresh", 14)),
                "%s = 0 AS is_robot".formatted(random("visitor", "robot", 50)),
                "smallint(%s) AS status".formatted(oneOf("id", "status", "200 200 304 404 500")),
                "int(%s) AS load_millis".formatted(popular("id", "load", 30_000, 0.5)),
                "if(%s = 0, cast(%s / 100 AS decimal(9, 2)), NULL) AS revenue"
                    .formatted(random("id", "buys", 200), random("id", "revenue", 50_000))));
    for (int i = 1; i <= 8; i++) {
      columns.add(
          "int(%s) AS counter%d".formatted(popular("id", "counter" + i, 1 << (2 * i), 1), i));
      columns.add(
          "if(%s = 0, %s, '') AS tag%d"
              .formatted(random("visit", "tag" + i, 4L * i), word("visit", i), i));
    }
    return columns.toArray(String[]::new);
  }

  private static String random(String from, String seed, long bound) {
    return "pmod(xxhash64(%s, '%s'), %d)".formatted(from, seed, bound);
  }

  /** Draws a rank below a bound: by Zipf's law for a skew of 1, and more evenly for less. */
  private static String popular(String from, String seed, long bound, double skew) {
    return "bigint(pow(%d, pow(%s / 1e12, %s)))"
        .formatted(bound, random(from, seed, 1_000_000_000_000L), skew);
  }

  private static String oneOf(String from, String seed, String values) {
    List<String> all = Options.split(values, " ");
    return "elt(int(%s), '%s')"
        .formatted(popular(from, seed, all.size() + 1, 2), String.join("', '", all));
  }

  private static String word(String from, int position) {
    return "array('%s')[int(%s)]"
        .formatted(String.join("', '", WORDS), random(from, "word" + position, WORDS.length));
  }

  /** Joins some words, of which the last may be missing. */
  private static String words(String from, int most, String separator) {
    return IntStream.range(0, most)
        .mapToObj(
            i ->
                i <= most / 2
                    ? word(from, i)
                    : "if(%s = 0, NULL, %s)".formatted(random(from, "has" + i, 3), word(from, i)))
        .collect(Collectors.joining(", ", "concat_ws('" + separator + "', ", ")"));
  }
}
