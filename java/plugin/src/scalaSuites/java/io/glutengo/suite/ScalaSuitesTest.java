package io.glutengo.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.glutengo.report.NativeCoverage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the listed suites of Spark's own whose name matches {@code glutengo.suites}. */
class ScalaSuitesTest {
  private static final Tally TALLY = new Tally();

  /** Spark's test sessions take their settings from the system properties. */
  private static final Map<String, String> PLUGIN_ON =
      Map.of(
          "spark.plugins", "io.glutengo.GlutenGoPlugin",
          "spark.gluten.go.fallbackOnCost", "false",
          "spark.sql.queryExecutionListeners", Counter.class.getName());

  /** Counts the queries that ran natively. */
  public static final class Counter implements QueryExecutionListener {
    @Override
    public void onSuccess(String action, QueryExecution query, long nanoseconds) {
      boolean readsTable =
          query.optimizedPlan().collectLeaves().exists(leaf -> !(leaf instanceof OneRowRelation));
      synchronized (TALLY) {
        TALLY.same(readsTable, Optional.of(NativeCoverage.violations(query.executedPlan())));
      }
    }

    @Override
    public void onFailure(String action, QueryExecution query, Exception failure) {}
  }

  @TestFactory
  Stream<DynamicTest> suites() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("glutengo.suites", ""));
    List<ScalaSuite> suites =
        ScalaSuite.listed().stream().filter(suite -> wanted.matcher(suite.name()).find()).toList();
    assertFalse(suites.isEmpty(), "No listed suite matches " + wanted);
    return suites.stream()
        .map(suite -> dynamicTest(suite.name(), () -> check(suite)))
        .onClose(() -> System.out.println(TALLY));
  }

  private static void check(ScalaSuite suite) throws ReflectiveOperationException {
    PLUGIN_ON.forEach(System::setProperty);
    ScalaSuite.Results results;
    try {
      results = suite.run(test -> !suite.excluded().containsKey(test));
    } finally {
      PLUGIN_ON.keySet().forEach(System::clearProperty);
    }
    // Some tests need what Spark's own build gives them.
    Set<String> failAnyway =
        results.failures().isEmpty()
            ? Set.of()
            : suite.run(results.failures()::containsKey).failures().keySet();
    var differences = new ArrayList<String>();
    results
        .failures()
        .forEach(
            (test, failure) -> {
              if (!failAnyway.contains(test) || test.equals(ScalaSuite.WHOLE_SUITE)) {
                differences.add("%s\n    %s".formatted(test, failure));
              }
            });
    System.out.printf(
        "%s: %d passed, %d differ, %d excluded, %d fail on plain Spark too%n",
        suite.name(),
        results.passed(),
        differences.size(),
        suite.excluded().size(),
        failAnyway.size());
    if (!differences.isEmpty()) {
      throw new AssertionError("\n" + String.join("\n", differences));
    }
  }
}
