package io.glutengo.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.testing.TestSession;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.execution.ExplainMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final String SORT_REASON =
      "Spark operator Sort: spark.gluten.sql.columnar.sort is false";

  private final TestSession session = new TestSession();

  @BeforeEach
  void createTable() {
    session.setUp("CREATE TABLE t USING parquet AS SELECT id, id % 3 k FROM range(9)");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void oneCallGivesTheReasons() {
    session.spark().conf().set(Settings.SORT.key(), "false");
    var query = session.sql("SELECT * FROM t ORDER BY k");
    assertTrue(NativeCoverage.explain(query).contains("no final plan"));
    query.collectAsList();
    assertEquals(SORT_REASON, NativeCoverage.explain(query));
  }

  @Test
  void aRootThatOnlyHoldsRowsIsNoFallback() {
    for (String text : List.of("VALUES (1)", "SELECT DISTINCT k FROM t WHERE id > 99 ORDER BY k")) {
      var query = session.sql(text);
      query.collectAsList();
      assertEquals("The query is wholly native.", NativeCoverage.explain(query));
    }
  }

  @Test
  void theLogHasEachQueryOnce() throws TimeoutException {
    var bus = session.spark().sparkContext().listenerBus();
    bus.waitUntilEmpty();
    var text = new StringWriter();
    var appender = WriterAppender.newBuilder().setName("fallbacks").setTarget(text).build();
    var logger = (Logger) LogManager.getLogger(FallbackLog.class);
    Level before = logger.getLevel();
    appender.start();
    logger.addAppender(appender);
    logger.setLevel(Level.INFO);
    try {
      session.sql("SET " + Settings.SORT.key() + " = false").collectAsList();
      session.sql("SELECT sum(k) FROM t").collectAsList();
      session.sql("SELECT * FROM t ORDER BY k").collectAsList();
      bus.waitUntilEmpty();
    } finally {
      logger.removeAppender(appender);
      logger.setLevel(before);
    }
    assertEquals(List.of("  " + SORT_REASON), text.toString().lines().skip(1).toList());
  }

  @Test
  void aFormattedPlanHasSparksDetails() {
    var query =
        session.sql(
            "SELECT a.k, sum(b.id + 1) s FROM t a JOIN t b ON a.id = b.k WHERE a.k > 0 GROUP BY a.k"
                + " ORDER BY s LIMIT 2");
    query.collectAsList();
    String plan = query.queryExecution().explainString(ExplainMode.fromString("formatted"));
    for (String part : List.of("Location: ", "Condition : ", "Left keys [1]", "Functions [1]")) {
      assertTrue(entriesOfNativeNodes(plan).contains(part), plan);
    }
    assertFalse(plan.contains("unknown"), plan);
  }

  private static String entriesOfNativeNodes(String plan) {
    return List.of(plan.split("\n\n")).stream()
        .filter(entry -> entry.strip().matches("(?s)\\(\\d+\\) \\w+Transformer.*"))
        .toList()
        .toString();
  }
}
