package io.glutengo;

import io.glutengo.plan.Scala;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.LoggerFactory;

/** Every setting of the plugin. Those that Gluten also has carry its names. */
public final class Settings {
  private static final String PREFIX = "spark.gluten.";
  private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  public static final Setting<Boolean> ENABLED =
      flag("enabled", true, "Whether the session's queries run natively.");
  public static final Setting<Integer> MAX_BATCH_SIZE =
      integer("sql.columnar.maxBatchSize", 4096, 1, 1 << 15, "The most rows in a batch.");
  public static final Setting<Boolean> FORCE_SHUFFLED_HASH_JOIN =
      flag(
          "sql.columnar.forceShuffledHashJoin",
          true,
          "Whether native hash joins replace the sort-merge joins that no hint asks for.");

  public static final Setting<Boolean> FALLBACK_ON_COST =
      flag(
          "go.fallbackOnCost",
          true,
          "Whether a stage stays on Spark if conversions would cost more than offloading gains.");
  public static final Setting<Integer> STAGE_FALLBACK_THRESHOLD =
      fallbackThreshold("wholeStage", "a whole stage");
  public static final Setting<Integer> QUERY_FALLBACK_THRESHOLD =
      fallbackThreshold("query", "a whole query without AQE");

  public static final Setting<Boolean> FILE_SCAN = operator("filescan", "file scans");
  public static final Setting<Boolean> BATCH_SCAN =
      flag(
          "sql.columnar.batchscan",
          true,
          "Whether the batches of DataSource V2 scans reach the engine without becoming rows.");
  public static final Setting<Boolean> TABLE_CACHE =
      flag("sql.columnar.tableCache", true, "Whether caches are filled and scanned natively.");
  public static final Setting<Boolean> FILTER = operator("filter", "filters");
  public static final Setting<Boolean> PROJECT = operator("project", "projections");
  public static final Setting<Boolean> EXPAND = operator("expand", "grouping sets and unpivots");
  public static final Setting<Boolean> GENERATE = operator("generate", "generators");
  public static final Setting<Boolean> UNION = operator("union", "unions");
  public static final Setting<Boolean> COALESCE = operator("coalesce", "coalesces");
  public static final Setting<Boolean> RANGE = operator("range", "ranges");
  public static final Setting<Boolean> SAMPLE = operator("sample", "samples");
  public static final Setting<Boolean> HASH_AGGREGATE = operator("hashagg", "aggregates");
  public static final Setting<Boolean> SORT = operator("sort", "sorts");
  public static final Setting<Boolean> WINDOW = operator("window", "windows and group limits");
  public static final Setting<Boolean> LIMIT = operator("limit", "limits");
  public static final Setting<Boolean> SHUFFLE = operator("shuffle", "shuffles");
  public static final Setting<Boolean> BROADCAST_JOIN =
      operator("broadcastJoin", "broadcast hash joins");
  public static final Setting<Boolean> SHUFFLED_HASH_JOIN =
      operator("shuffledHashJoin", "shuffled hash joins");
  public static final Setting<Boolean> SORT_MERGE_JOIN =
      operator("sortMergeJoin", "sort-merge joins");
  public static final Setting<Boolean> NESTED_LOOP_JOIN =
      operator("nestedLoopJoin", "nested-loop and Cartesian joins");

  public static final Setting<Boolean> BROADCAST_BY_SIZE =
      rewrite("broadcast", "a join's side is broadcast by its filtered and projected size");
  public static final Setting<Boolean> RUNTIME_FILTERS =
      rewrite("runtimeFilters", "the keys of a join's side filter scans across shuffles");
  public static final Setting<Boolean> JOIN_ORDER =
      rewrite("joinOrder", "inner joins are reordered by Parquet footers and finished stages");
  public static final Setting<Boolean> GROUPING_SETS =
      rewrite("groupingSets", "coarser grouping sets are aggregated from finer ones");
  public static final Setting<Boolean> EARLY_AGGREGATION =
      rewrite("earlyAggregation", "a join's side is aggregated before the join");
  public static final Setting<Boolean> SHARED_AGGREGATES =
      rewrite("sharedAggregates", "aggregates over the same tables are computed in one pass");
  public static final Setting<Boolean> MEASURED_SIDES =
      rewrite("measuredSides", "a join's small side gets a stage of its own, to be measured");
  public static final Setting<Boolean> SMALL_SORTS =
      rewrite("smallSorts", "a small result is sorted in one task, with no shuffle");

  public static final Setting<String> SAVE_DIRECTORY =
      declare("saveDir", "", "Where executors dump their tasks for replay.", text -> text);
  public static final Setting<Integer> DUMP_STAGE = dumpFilter("stageId", "stage");
  public static final Setting<Integer> DUMP_PARTITION = dumpFilter("partitionId", "partition");

  public static final Setting<Long> SPILL_THRESHOLD =
      declare(
          "go.spillThreshold",
          0L,
          "For tests: the size at which an operator spills, or 0 to spill only for lack of memory.",
          JavaUtils::byteStringAsBytes);

  public static final Setting<Integer> STATISTICS_SCALE =
      integer(
          "go.statisticsScale",
          1,
          1,
          Integer.MAX_VALUE,
          "For tests: how many times more rows the rewrites take a table of 1,000 or more to"
              + " have.");

  /** The values of {@link #VECTOR_INSTRUCTIONS}, in the order of Go's {@code kernel.Level}. */
  public static final List<String> VECTOR_LEVELS = List.of("portable", "avx2", "auto");

  public static final Setting<String> VECTOR_INSTRUCTIONS =
      choice(
          "go.vectorInstructions",
          "auto",
          VECTOR_LEVELS,
          "For tests: the widest vector instructions that the executor's process uses.");

  private Settings() {}

  /** Returns the settings in the order of their declaration. */
  public static Collection<Setting<?>> all() {
    return Collections.unmodifiableCollection(ALL.values());
  }

  /** Logs, once per JVM, each {@code spark.gluten.*} key of the session that is not a setting. */
  static void reportUnknown(SQLConf conf) {
    for (String key : Scala.map(conf.getAllConfs()).keySet()) {
      if (key.startsWith(PREFIX) && !ALL.containsKey(key) && REPORTED.add(key)) {
        LoggerFactory.getLogger(Settings.class).warn("{} has no effect in gluten-go.", key);
      }
    }
  }

  private static Setting<Boolean> operator(String name, String operators) {
    return flag("sql.columnar." + name, true, "Whether " + operators + " run natively.");
  }

  private static Setting<Boolean> rewrite(String name, String effect) {
    return flag("go.rewrite." + name, true, "Whether " + effect + ".");
  }

  private static Setting<Integer> fallbackThreshold(String name, String subject) {
    String description = "How many fallbacks keep " + subject + " on Spark, or -1 for no limit.";
    return integer(
        "sql.columnar." + name + ".fallback.threshold", -1, -1, Integer.MAX_VALUE, description);
  }

  private static Setting<Integer> dumpFilter(String name, String subject) {
    String description = "The only " + subject + " to dump, or -1 for all.";
    return integer("sql.benchmark_task." + name, -1, -1, Integer.MAX_VALUE, description);
  }

  private static Setting<String> choice(
      String name, String fallback, List<String> choices, String description) {
    return declare(
        name,
        fallback,
        description,
        text -> {
          String choice = text.toLowerCase(Locale.ROOT);
          if (!choices.contains(choice)) {
            throw new IllegalArgumentException("it must be one of " + choices);
          }
          return choice;
        });
  }

  private static Setting<Boolean> flag(String name, boolean fallback, String description) {
    return declare(
        name,
        fallback,
        description,
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw new IllegalArgumentException("it must be true or false");
            });
  }

  private static Setting<Integer> integer(
      String name, int fallback, int min, int max, String description) {
    return declare(
        name,
        fallback,
        description,
        text -> {
          int value = Integer.parseInt(text);
          if (value < min || value > max) {
            throw new IllegalArgumentException("it must be from %d to %d".formatted(min, max));
          }
          return value;
        });
  }

  private static <T> Setting<T> declare(
      String name, T fallback, String description, Function<String, T> parser) {
    var setting = new Setting<>(PREFIX + name, fallback, description, parser);
    ALL.put(setting.key(), setting);
    return setting;
  }
}
