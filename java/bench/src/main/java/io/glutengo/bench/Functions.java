package io.glutengo.bench;

import static org.apache.spark.sql.functions.expr;

import io.glutengo.calls.Call;
import io.glutengo.calls.Call.Argument;
import io.glutengo.calls.Calls;
import io.glutengo.calls.Pool;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Each timed {@link Call}, with a million rows for each unit of scale. */
final class Functions implements Suite {
  private static final String PLAIN = "plain";
  private static final String DICTIONARY = "dictionary";
  private static final int DICTIONARY_ENTRIES = 1000;
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** A call whose first argument has the ordinary values of a label. */
  private record Timing(Call call, String label, String encoding) {
    String labelOf(Argument argument) {
      Map<String, String> usual = argument.pool().usual();
      return usual.containsKey(label) ? label : usual.keySet().iterator().next();
    }

    String column(Argument argument) {
      return argument.column() + "_" + labelOf(argument);
    }
  }

  private final Map<String, Timing> timings = timings();

  private final Map<String, Map<String, String>> columnsOfFamily = new HashMap<>();

  Functions() {
    for (Timing timing : timings.values()) {
      var columns = columnsOfFamily.computeIfAbsent(timing.call.family(), key -> new TreeMap<>());
      for (Argument argument : timing.call.arguments()) {
        columns.put(timing.column(argument), argument.pool().usual(timing.labelOf(argument)));
      }
    }
  }

  /** Named after its columns too, so that changed calls never meet stale data. */
  private String table(Timing timing) {
    String family = timing.call.family();
    return "%s_%08x_%s".formatted(family, columnsOfFamily.get(family).hashCode(), timing.encoding);
  }

  private static Map<String, Timing> timings() {
    Map<String, Timing> timings = new LinkedHashMap<>();
    Map<String, Integer> uses = new HashMap<>();
    for (Call call : Calls.all()) {
      if (call.demand() != Call.Demand.TIME || call.arguments().isEmpty()) {
        continue;
      }
      Matcher word = WORD.matcher(call.skeleton());
      String name =
          call.family() + "." + (word.find() ? word.group().toLowerCase(Locale.ROOT) : "operator");
      int use = uses.merge(name, 1, Integer::sum);
      String prefix = use == 1 ? name : name + "." + use;
      List<String> labels = List.copyOf(call.arguments().get(0).pool().usual().keySet());
      for (String label : labels) {
        timings.put(prefix + "." + label + "." + PLAIN, new Timing(call, label, PLAIN));
      }
      timings.put(prefix + "." + DICTIONARY, new Timing(call, labels.get(0), DICTIONARY));
    }
    return timings;
  }

  @Override
  public String title() {
    return "Functions";
  }

  @Override
  public List<String> tables() {
    return timings.values().stream().map(this::table).distinct().toList();
  }

  @Override
  public List<String> tablesFor(List<Query> queries) {
    List<String> names = new ArrayList<>(List.of(warmUp()));
    queries.forEach(query -> names.add(query.name()));
    return names.stream().map(name -> table(timings.get(name))).distinct().toList();
  }

  @Override
  public String warmUp() {
    return "core.hash.short." + PLAIN;
  }

  @Override
  public Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.legacy.allowHashOnMapType", "true",
        "spark.sql.session.timeZone", "America/Los_Angeles");
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch) {
    String seed = table.endsWith(DICTIONARY) ? "xxhash64(id) % " + DICTIONARY_ENTRIES / 2 : "id";
    Map<String, String> values = columnsOfFamily.get(table.split("_", -1)[0]);
    Dataset<Row> rows = spark.range(0, Math.round(scale * 1e6), 1, 2).toDF();
    for (Map.Entry<String, String> value : values.entrySet()) {
      String random =
          "pmod(xxhash64(%s, '%s'), %s)".formatted(seed, value.getKey(), Pool.RANDOM_BOUND);
      rows = rows.withColumn("n", expr(random)).withColumn(value.getKey(), expr(value.getValue()));
    }
    return rows.drop("id", "n");
  }

  @Override
  public List<Query> queries(FileSystem sparkTests, double scale) {
    List<Query> queries = new ArrayList<>();
    timings.forEach(
        (name, timing) -> {
          String select =
              "SELECT %s FROM %s".formatted(timing.call.sql(timing::column), table(timing));
          queries.add(new Query(name, Operators.checksum(select)));
        });
    return queries;
  }
}
