package io.glutengo.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Jobs as data engineers write them, each in SQL and in PySpark. */
final class Etl implements Suite {
  private static final int SENSORS = 100;
  private static final Pattern RANDOM = Pattern.compile("\\?(\\w+)");
  private static final Pattern EACH_SENSOR = Pattern.compile("EACH\\{(.*?)}");

  private final Map<String, String> tables = statements("tables.sql");

  /** Returns the statements of a file by the names in their first lines. */
  private static Map<String, String> statements(String file) {
    Map<String, String> statements = new LinkedHashMap<>();
    for (String part : resource(file).split("(?m)^-- name: ", -1)) {
      if (!part.startsWith("--")) {
        String[] lines = part.split("\n", 2);
        String sql = EACH_SENSOR.matcher(lines[1]).replaceAll(each -> forEachSensor(each.group(1)));
        statements.put(lines[0], sql.strip());
      }
    }
    return statements;
  }

  private static String forEachSensor(String item) {
    return IntStream.range(0, SENSORS)
        .mapToObj(sensor -> item.replace("#", Integer.toString(sensor)))
        .collect(Collectors.joining(", "));
  }

  static String resource(String file) {
    try (InputStream text = Etl.class.getResourceAsStream("/etl/" + file)) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String title() {
    return "ETL jobs";
  }

  @Override
  public List<String> tables() {
    return List.copyOf(tables.keySet());
  }

  @Override
  public String warmUp() {
    return "latest_orders.sql";
  }

  @Override
  public Map<String, String> sparkSettings() {
    return Map.of("spark.sql.session.timeZone", "Europe/Berlin");
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch) {
    String sql = tables.get(table).replace("ROWS", Long.toString(Math.round(scale * 1e6)));
    return spark.sql(RANDOM.matcher(sql).replaceAll("abs(xxhash64(id, '$1') DIV 2)"));
  }

  @Override
  public List<Query> queries(FileSystem sparkTests, double scale) {
    List<Query> queries = new ArrayList<>();
    Map<String, String> jobs = statements("jobs.sql");
    jobs.forEach((name, sql) -> queries.add(new Query(name + ".sql", Operators.checksum(sql))));
    jobs.forEach(
        (name, sql) -> queries.add(new Query(name + PySpark.SUFFIX, Operators.checksum(sql))));
    return queries;
  }
}
