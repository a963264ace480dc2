package io.glutengo.bench;

import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Each operator on each {@link Shape} of data, with a million rows for each unit of scale. */
final class Operators implements Suite {
  private static final int ROWS_PER_FILE_PAIR = 4_000_000;

  @Override
  public String title() {
    return "Operators";
  }

  @Override
  public List<String> tables() {
    return Shape.ALL.stream().map(Shape::table).toList();
  }

  /** A large table of each shape would take long to make, and fill a disk. */
  @Override
  public List<String> tablesFor(List<Query> queries) {
    return tables().stream()
        .filter(
            t ->
                warmUp().endsWith("." + t)
                    || queries.stream().anyMatch(q -> q.name().endsWith("." + t)))
        .toList();
  }

  @Override
  public String warmUp() {
    return "shuffled-join.narrow";
  }

  /** Spark would drop a sort whose rows are only summed. */
  @Override
  public Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.optimizer.excludedRules",
        "org.apache.spark.sql.catalyst.optimizer.EliminateSorts");
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch) {
    long rows = rows(scale);
    int files = 2 * (int) Math.ceil((double) rows / ROWS_PER_FILE_PAIR);
    Shape shape = Shape.ALL.get(tables().indexOf(table));
    return spark.range(0, rows, 1, files).selectExpr(shape.definitions(rows));
  }

  @Override
  public List<Query> queries(FileSystem sparkTests, double scale) {
    List<Query> queries = new ArrayList<>();
    for (Shape shape : Shape.ALL) {
      String table = shape.table();
      selects(shape, rows(scale))
          .forEach((name, select) -> queries.add(new Query(name + "." + table, checksum(select))));
      queries.add(new Query("cache." + table, checksum("TABLE " + table), List.of(table), false));
    }
    return queries;
  }

  private static long rows(double scale) {
    return Math.round(scale * 1e6);
  }

  /** One row that depends on every value, and on which values share a row. */
  static String checksum(String select) {
    return "SELECT count(*), sum(hash(*)) FROM (" + select + ")";
  }

  private static Map<String, String> selects(Shape shape, long rows) {
    String from = " FROM " + shape.table();
    String sums = "count(*), sum(amount), " + shape.each(c -> "sum(" + c.measure() + ")");
    String values = "amount, " + shape.each(Shape.Payload::name);
    String all = "SELECT id, many, " + values + from;

    Map<String, String> selects = new LinkedHashMap<>();
    selects.put("filter", all + " WHERE amount % 10 < 3");
    selects.put(
        "project", "SELECT id + amount, many, " + shape.each(Shape.Payload::transformed) + from);
    selects.put("few-groups", "SELECT few, " + sums + from + " GROUP BY few");
    selects.put("many-groups", "SELECT many, " + sums + from + " GROUP BY many");
    selects.put("sort-aggregate", "SELECT more, max(string(amount))" + from + " GROUP BY more");
    // The order of a collection depends on the partitioning.
    selects.put(
        "collect",
        "SELECT more, size(collect_set(few)), %s%s GROUP BY more"
            .formatted(shape.each(c -> "size(collect_list(" + c.name() + "))"), from));
    selects.put("distinct", "SELECT DISTINCT few, " + shape.each(Shape.Payload::name) + from);
    selects.put("broadcast-join", join(shape, "BROADCAST", 10_000, "a.more = b.serial"));
    selects.put("shuffled-join", join(shape, "SHUFFLE_HASH", rows / 4, "a.many = b.serial"));
    selects.put("merge-join", join(shape, "MERGE", rows / 4, "a.many = b.serial"));
    selects.put(
        "range-join",
        join(shape, "BROADCAST", 100, "a.amount BETWEEN b.amount AND b.amount + 999"));
    selects.put("sort", all + " ORDER BY many, id");
    selects.put("top-n", all + " ORDER BY many DESC, id LIMIT 100");
    selects.put(
        "window",
        "SELECT id, many, %s, rank() OVER w, sum(amount) OVER w, lag(amount) OVER w%s"
                .formatted(values, from)
            + " WINDOW w AS (PARTITION BY many ORDER BY id)");
    selects.put("explode", "SELECT many, " + values + ", explode(" + shape.array() + ")" + from);
    selects.put(
        "rollup",
        "SELECT few, amount % 100, " + sums + from + " GROUP BY ROLLUP (few, amount % 100)");
    selects.put("union", all + " WHERE amount < 60000 UNION ALL " + all + " WHERE amount > 40000");
    selects.put("repartition", all + " DISTRIBUTE BY many");
    return selects;
  }

  /** Joins the table with its own first rows. */
  private static String join(Shape shape, String hint, long buildRows, String condition) {
    return "SELECT /*+ %s(b) */ a.id, b.serial, b.amount, %s FROM %s a JOIN %s b ON %s AND b.id < %s"
        .formatted(
            hint,
            shape.each(c -> "a." + c.name()),
            shape.table(),
            shape.table(),
            condition,
            buildRows);
  }
}
