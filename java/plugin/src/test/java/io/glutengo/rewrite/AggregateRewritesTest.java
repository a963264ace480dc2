package io.glutengo.rewrite;

import static io.glutengo.rewrite.Shop.without;
import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.scan.FileSourceScanExecTransformer;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Grouping sets, early aggregation and shared aggregates. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AggregateRewritesTest {
  private static final String OVER_A_JOIN =
      "SELECT r.units, %s FROM sales s %s JOIN returns r ON s.item = r.item GROUP BY r.units";

  private final Shop shop = new Shop();

  @AfterAll
  void close() {
    shop.close();
  }

  private static boolean shows(String text, SparkPlan plan) {
    return plan.toString().contains(text);
  }

  private static int scans(SparkPlan plan) {
    return all(plan, FileSourceScanExecTransformer.class).size();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GROUP BY ROLLUP (day, item, units)",
        "GROUP BY CUBE (day, item)",
        "GROUP BY GROUPING SETS ((day), (item), ())",
        "WHERE id % 2 = 3 GROUP BY ROLLUP (day, item)"
      })
  void aggregatesCoarseSetsFromFineOnes(String grouping) {
    String query =
        "SELECT day, item, grouping_id(), count(*), avg(price), max(day), sum(big) FILTER (WHERE"
            + " units > 3) FROM sales "
            + grouping;
    String plan = SparkComparison.of(shop.session.sql(query)).check().toString();
    assertTrue(plan.contains("REAGGREGATED") || plan.contains("EmptyRelation"), plan);
    assertFalse(shows("REAGGREGATED", shop.run(without(Settings.GROUPING_SETS), query)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT day, first(id) FROM (FROM sales SELECT /*+ COALESCE(1) */ *) GROUP BY ROLLUP (day,"
            + " item)",
        "SELECT day, count(*) FROM sales GROUP BY GROUPING SETS ((day), (day))"
      })
  void expandsForOrderedFunctionsAndRepeatedSets(String query) {
    assertFalse(shows("REAGGREGATED", shop.run(query)));
  }

  @ParameterizedTest
  @CsvSource({"day * 3 + units, true", "grouping_id() * 3 + units, false"})
  void aggregatesSetsAcrossAProjectionThatIsTheSameForEach(String value, boolean expected) {
    // Spark computes the repeated operand of nullif in a projection below the aggregate.
    String query = "SELECT day, item, sum(nullif(%s, 7)) FROM sales GROUP BY ROLLUP (day, item)";
    SparkPlan plan = shop.run(query.formatted(value));
    assertTrue(shows("_common_expr", plan), plan::toString);
    assertEquals(expected, shows("REAGGREGATED", plan), plan::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void averagesBelowAJoin(String ansi) {
    String functions =
        "avg(s.units), avg(big), avg(price), avg(float(day) / 4), avg(price * price),"
            + " sum(price * 1.25), avg(price * 1.25) FILTER (WHERE day > 99),"
            + " avg(CAST(price AS DECIMAL(28, 4))) FILTER (WHERE day > 3)";
    SparkPlan plan =
        TestSession.with(
            shop.session.spark(),
            Map.of("spark.sql.ansi.enabled", ansi),
            () -> shop.run(OVER_A_JOIN.formatted(functions, "")));
    assertTrue(shows("early_count", plan), plan::toString);
  }

  @Test
  void averagesNoDecimalsEarlyThatCouldOverflow() {
    Map<String, Boolean> expected = Map.of("avg(s.units)", true, "avg(price * price)", false);
    expected.forEach(
        (function, early) -> {
          String query = OVER_A_JOIN.formatted(function, "");
          String plan = shop.optimized(Shop.largeCluster(), query).toString();
          assertEquals(early, plan.contains("early_"), plan);
        });
  }

  private boolean dropsRepeats(Map<String, String> settings, String query) {
    return shop.optimized(settings, query).exists(Aggregate.class::isInstance);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SEMI JOIN sales s ON r.item = s.item AND r.units > s.day",
        "ANTI JOIN sales s ON r.item <=> s.day",
        "WHERE units = 1 OR item IN (SELECT day FROM sales)"
      })
  void dropsTheRepeatsOfASideThatIsOnlySearched(String join) {
    String query = "SELECT * FROM returns r " + join;
    assertTrue(dropsRepeats(Map.of(), query));
    assertTrue(dropsRepeats(Shop.largeCluster(), query));
    assertFalse(dropsRepeats(without(Settings.EARLY_AGGREGATION), query));
    shop.run(query);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "r.* FROM returns r JOIN sales s ON r.item = s.item",
        "/*+ MERGE(s) */ * FROM returns r SEMI JOIN sales s ON r.item = s.item",
        "* FROM returns r SEMI JOIN (SELECT int(10 div day) q FROM sales) s ON r.item = q",
        "* FROM returns r SEMI JOIN (SELECT double(day) d FROM sales) s ON r.item = d"
      })
  void keepsRepeatsThatCountAndSidesThatAreHintedOrCanFail(String query) {
    assertFalse(dropsRepeats(Map.of(), "SELECT " + query));
  }

  @Test
  void aggregatesBelowAJoinWithRepeatedAndNullKeys() {
    String functions =
        "count(*), count(s.day), sum(s.units), sum(price) FILTER (WHERE day > 3), min(s.id),"
            + " max(price * 2)";
    String query = OVER_A_JOIN.formatted(functions, "");
    assertTrue(shows("early_sum", shop.run(query)));
    assertFalse(shows("early_", shop.run(without(Settings.EARLY_AGGREGATION), query)));
    String counts = OVER_A_JOIN.formatted("count(*)", "");
    assertTrue(shop.optimized(Shop.largeCluster(), counts).toString().contains("early_"));
    // So many rows could overflow a decimal sum.
    assertFalse(shop.optimized(Shop.largeCluster(), query).toString().contains("early_"));
  }

  @ParameterizedTest
  @CsvSource({
    "count(*), RIGHT",
    "count(DISTINCT day), ''",
    "sum(big), ''",
    "sum(10 div (s.units + 1)), ''",
    "try_sum(s.units), ''",
    "try_avg(price * price), ''",
    "avg(DISTINCT day), ''",
    "avg(price * price * price), ''",
    "avg(s.units), FULL",
    "sum(s.units * 1.0 * r.units), ''"
  })
  void aggregatesAboveOuterJoinsAndWhatCanFail(String function, String type) {
    String plan = shop.optimized(Map.of(), OVER_A_JOIN.formatted(function, type)).toString();
    assertFalse(plan.contains("early_"), plan);
  }

  @Test
  void scansOnceForSubqueriesThatDifferInTheirFilters() {
    String query =
        "SELECT (SELECT count(*) FROM sales WHERE units < 3), (SELECT avg(price) FROM sales WHERE"
            + " units > 5), (SELECT max(price) FROM sales WHERE units > 50)";
    assertEquals(1, scans(shop.run(query, "OneRowRelation")));
    assertEquals(3, scans(shop.run(without(Settings.SHARED_AGGREGATES), query, "OneRowRelation")));
  }

  @Test
  void keepsOnlyTheGroupsThatEachUseHas() {
    String each = "SELECT day, count(units), sum(price) FROM sales WHERE %s GROUP BY day";
    String query =
        Stream.of("day < 5", "day > 10 OR day IS NULL", "units = 1")
            .map(each::formatted)
            .collect(Collectors.joining(" UNION ALL "));
    assertEquals(1, scans(shop.run(query)));
  }

  @Test
  void sharesASumThatCanOverflowOnlyIfOneUseHasAllItsGroups() {
    String each = "SELECT day, sum(price * price * price) FROM sales WHERE %s GROUP BY day";
    String query = each + " UNION ALL " + each;
    SparkPlan plan = shop.run(query.formatted("units > 1 AND day > 0", "units > 1"));
    assertEquals(1, scans(plan), plan::toString);
    assertFalse(shows("FILTER", plan), plan::toString);
    assertEquals(2, scans(shop.run(query.formatted("day > 0", "day < 19"))));
    assertEquals(2, scans(shop.run(query.formatted("units > 0", "true"))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(10 div units) FROM sales WHERE units > %d",
        "count(*) FROM sales WHERE units > 0 AND 10 div units > %d",
        "count(DISTINCT day) FROM sales WHERE units > %d"
      })
  void sharesNothingThatCanFailOrIsDistinct(String each) {
    String query =
        IntStream.range(0, 3)
            .mapToObj(bound -> "SELECT " + each.formatted(bound))
            .collect(Collectors.joining(" UNION ALL "));
    assertEquals(3, scans(shop.run(query, "Deferred rows")));
  }
}
