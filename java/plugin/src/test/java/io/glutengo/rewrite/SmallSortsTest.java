package io.glutengo.rewrite;

import static io.glutengo.rewrite.Shop.without;
import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.shuffle.ColumnarExchange;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SmallSortsTest {
  private static final String TOTALS =
      "SELECT day, sum(units) n FROM sales GROUP BY day ORDER BY n";

  private final Shop shop = new Shop();

  @AfterAll
  void close() {
    shop.close();
  }

  private boolean shufflesByRange(Map<String, String> settings, String query) {
    return all(shop.run(settings, query, "JVM"), ColumnarExchange.class).stream()
        .anyMatch(exchange -> exchange.outputPartitioning() instanceof RangePartitioning);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        TOTALS,
        "SELECT day FROM sales GROUP BY day ORDER BY count(DISTINCT item), day",
        "SELECT id, rank() OVER (PARTITION BY day ORDER BY id) r FROM sales ORDER BY r, id"
      })
  void sortsASmallResultWhereItIs(String query) {
    assertFalse(shufflesByRange(Map.of(), query));
    assertTrue(shufflesByRange(without(Settings.SMALL_SORTS), query));
  }

  @Test
  void keepsThePartitionsThatSparkWouldKeep() {
    String coalescing = "spark.sql.adaptive.coalescePartitions.";
    assertTrue(shufflesByRange(Map.of(coalescing + "enabled", "false"), TOTALS));
    assertTrue(shufflesByRange(Map.of(coalescing + "minPartitionSize", "100"), TOTALS));
    assertTrue(shufflesByRange(Map.of(coalescing + "minPartitionNum", "2"), TOTALS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM sales",
        "SELECT max(id) id FROM (SELECT /*+ REPARTITION(3, day) */ * FROM sales) GROUP BY day",
        "SELECT explode(sequence(1, count(*))) id FROM sales GROUP BY day",
        "SELECT max(id) id, spark_partition_id() < 99 FROM sales GROUP BY day"
      })
  void shufflesWhatIsUnmeasuredOrMayGrowOrSeesItsPartitions(String query) {
    assertTrue(shufflesByRange(Map.of(), query + " ORDER BY id"));
  }
}
