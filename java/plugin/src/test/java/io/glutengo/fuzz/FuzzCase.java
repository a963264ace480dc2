package io.glutengo.fuzz;

import io.glutengo.Settings;
import io.glutengo.testing.Dice;
import io.glutengo.testing.Outcome;
import io.glutengo.testing.Outcome.Failure;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;

/** One random query under random settings. */
final class FuzzCase {
  /** The settings that keep some operators on Spark. */
  private static final List<Map.Entry<String, String>> SWITCHES =
      Stream.concat(
              Settings.all().stream()
                  .filter(setting -> setting.key().startsWith("spark.gluten.sql.columnar."))
                  .filter(setting -> setting.fallback().equals(true))
                  .map(setting -> Map.entry(setting.key(), "false")),
              Stream.of(
                  Map.entry(Settings.FALLBACK_ON_COST.key(), "true"),
                  Map.entry(Settings.STAGE_FALLBACK_THRESHOLD.key(), "1"),
                  Map.entry(Settings.QUERY_FALLBACK_THRESHOLD.key(), "1")))
          .toList();

  private final List<RandomTable> tables;
  private final ExpressionGenerator expressions;
  private final QueryGenerator generator;
  private String query;
  private final Map<String, String> settings = new TreeMap<>();

  FuzzCase(Dice dice, List<RandomTable> tables) {
    this.tables = tables;
    expressions = new ExpressionGenerator(dice, dice.oneIn(2));
    generator = new QueryGenerator(dice, tables, expressions);
    query = generator.query();
    settings.put("spark.sql.ansi.enabled", dice.pick("true", "false"));
    settings.put("spark.sql.adaptive.enabled", dice.pick("true", "false"));
    settings.put("spark.sql.adaptive.coalescePartitions.enabled", dice.pick("true", "false"));
    settings.put("spark.sql.autoBroadcastJoinThreshold", dice.pick("-1", "10m"));
    settings.put("spark.sql.shuffle.partitions", dice.pick("1", "2", "5"));
    settings.put(
        Settings.MAX_BATCH_SIZE.key(),
        generator.readsLargeTable()
            ? dice.pick("100", "1024", "4096")
            : dice.pick("1", "3", "16", "4096"));
    for (Variant variant : List.of(Variant.FORCED_SPILL, Variant.PORTABLE)) {
      if (dice.oneIn(4)) {
        settings.putAll(variant.settings());
      }
    }
    if (dice.oneIn(3)) {
      SWITCHES.stream()
          .filter(s -> dice.oneIn(4))
          .forEach(s -> settings.put(s.getKey(), s.getValue()));
    }
  }

  /** Throws an error that ends in a small SQL file, if the plugin gets this case wrong. */
  void check(TestSession session) {
    try {
      compare(session, query);
    } catch (AssertionError e) {
      shrink(session, e);
      throw new AssertionError(e.getMessage() + "\n" + asSqlFile(), e.getCause());
    } catch (Exception invalid) {
      throw new AssertionError(invalid.getMessage() + "\n" + asSqlFile(), invalid);
    }
  }

  private void compare(TestSession session, String sql) {
    TestSession.with(
        session.spark(), settings, () -> comparison(session, sql).check(List.of(Variant.DEFAULT)));
  }

  /** Keeps the kind of failure: a cut must not turn a wrong answer into a mere fallback. */
  private void shrink(TestSession session, AssertionError original) {
    Predicate<String> fails =
        sql -> {
          try {
            compare(session, sql);
            return false;
          } catch (AssertionError e) {
            return isAboutThePlan(e) == isAboutThePlan(original);
          } catch (Exception invalid) {
            return false;
          }
        };
    for (String key : List.copyOf(settings.keySet())) {
      String value = settings.remove(key);
      if (!fails.test(query)) {
        settings.put(key, value);
      }
    }
    query = Shrinker.shrink(query, fails);
  }

  private static boolean isAboutThePlan(AssertionError error) {
    return error.getMessage().contains("not wholly native");
  }

  private SparkComparison comparison(TestSession session, String sql) {
    var comparison = SparkComparison.of(session.sql(sql)).whereSparkFails(this::mayDiffer);
    if (SWITCHES.stream().anyMatch(settings.entrySet()::contains)) {
      return comparison.allowAnyPlan();
    }
    if (expressions.callsJvm()) {
      comparison.tolerate("JVM expression");
    }
    return comparison.tolerate("Deferred rows", "before it has a plan");
  }

  /** A bad row may be removed before it is noticed, and of several, any may be reported. */
  private boolean mayDiffer(Failure expected, Outcome actual) {
    return isAboutAValue(expected)
        && (actual instanceof Failure failure
            ? expressions.errors() > 1 && isAboutAValue(failure)
            : generator.dropsRows());
  }

  private static boolean isAboutAValue(Failure failure) {
    return failure.error() instanceof ArithmeticException
        || (failure.error() instanceof SparkThrowable known
            && String.valueOf(known.getSqlState()).startsWith("22"));
  }

  private String asSqlFile() {
    var file = new StringBuilder("-- This file, saved under sql/cases, repeats the failure.\n");
    tables.stream()
        .filter(table -> query.contains(table.name()))
        .forEach(table -> file.append(table.creation()).append(";\n"));
    settings.forEach((key, value) -> file.append("SET %s=%s;\n".formatted(key, value)));
    return file.append(query).append(";\n").toString();
  }
}
