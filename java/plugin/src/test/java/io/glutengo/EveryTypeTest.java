package io.glutengo;

import io.glutengo.substrait.SubstraitTypes;
import io.glutengo.testing.EveryType;
import io.glutengo.testing.EveryType.Use;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Passes every type through each operator, as a payload and as a key. */
class EveryTypeTest {
  private static final String SOURCE = "Scan ExistingRDD";

  private static final List<String> PAYLOADS =
      List.of(
          "SELECT /*+ COALESCE(1) */ *, id + 1 FROM (SELECT * FROM t WHERE id > 5 UNION ALL TABLE"
              + " t)",
          "SELECT *, explode(array(id, 1)) FROM t TABLESAMPLE (80 PERCENT) REPEATABLE (1)",
          "SELECT /*+ REPARTITION(2) */ * FROM t ORDER BY -id",
          "SELECT /*+ REPARTITION(2) */ *, EACH(# IS NULL) FROM t",
          "SELECT * FROM t ORDER BY -id LIMIT 150 OFFSET 2",
          "SELECT * FROM t UNPIVOT (n FOR source IN (id, long))",
          "SELECT EACH(last(#, true), max_by(#, id), count(#)) FROM t GROUP BY id",
          "SELECT EACH(lag(#) OVER w) FROM t WINDOW w AS (PARTITION BY id % 2 ORDER BY id)",
          "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY bool ORDER BY id) r FROM t) WHERE r <"
              + " 80",
          "SELECT /*+ BROADCAST(b) */ b.* FROM t a LEFT JOIN t b ON a.id = b.id + 9",
          "SELECT /*+ SHUFFLE_HASH(b) */ * FROM t a FULL JOIN t b ON a.id = b.id + 9",
          "SELECT /*+ MERGE(b) */ * FROM t a FULL JOIN t b ON a.id = b.id + 9",
          "SELECT /*+ BROADCAST(b) */ b.* FROM t a LEFT JOIN t b ON b.id - a.id BETWEEN 9 AND 10",
          "SELECT /*+ SHUFFLE_REPLICATE_NL(b) */ b.* FROM t a JOIN t b WHERE a.id < 2");

  private static final List<String> KEYS =
      List.of(
          "SELECT EACH(#), sum(id) FROM t GROUP BY EACH(#)",
          "SELECT id FROM t ORDER BY EACH(#), id",
          "SELECT id FROM t ORDER BY EACH(# DESC), id LIMIT 100",
          "SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(5, EACH(#)) */ * FROM t)",
          "SELECT id, sum(id) OVER (PARTITION BY EACH(#)), rank() OVER (ORDER BY EACH(#)) FROM t",
          "SELECT /*+ BROADCAST(b) */ a.id, b.id FROM t a JOIN t b ON ALL(a.# <=> b.#)",
          "SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id FROM t a JOIN t b ON ALL(a.# <=> b.#)",
          "SELECT /*+ MERGE(b) */ a.id, b.id FROM t a JOIN t b ON ALL(a.# <=> b.#)",
          "SELECT EACH(min(#), max(#)) FROM t WHERE id % 3 <> 1");

  private static TestSession session;

  @BeforeAll
  static void createTable() {
    session = new TestSession();
    EveryType.rows(session.spark()).createOrReplaceTempView("t");
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @TestFactory
  Stream<DynamicTest> withDefaultSettings() {
    return cases(List.of(Variant.DEFAULT));
  }

  @TestFactory
  @Tag("full")
  Stream<DynamicTest> onTheRarePaths() {
    return cases(Variant.QUICK.subList(1, 2));
  }

  private static Stream<DynamicTest> cases(List<Variant> variants) {
    List<String> all = List.of(session.spark().table("t").columns());
    List<String> keys = EveryType.names(session.spark(), Use.KEY);
    return Stream.concat(
        PAYLOADS.stream().map(sql -> test(sql, all, variants)),
        KEYS.stream().map(sql -> test(sql, keys, variants)));
  }

  /** An operator must be native, but an expression on a rare type may have no kernel. */
  private static DynamicTest test(String sql, List<String> columns, List<Variant> variants) {
    return DynamicTest.dynamicTest(
        sql, () -> compare(sql, columns).allow(SOURCE).tolerate("JVM expression").check(variants));
  }

  private static SparkComparison compare(String sql, List<String> columns) {
    String expanded = expand(expand(sql, "EACH(", ", ", columns), "ALL(", " AND ", columns);
    return SparkComparison.of(session.sql(expanded));
  }

  /** Repeats what a macro encloses for each column, whose name takes the place of {@code #}. */
  private static String expand(String sql, String macro, String separator, List<String> columns) {
    int start = sql.indexOf(macro);
    if (start < 0) {
      return sql;
    }
    int end = start + macro.length();
    for (int depth = 1; depth > 0; end++) {
      depth += sql.charAt(end) == '(' ? 1 : sql.charAt(end) == ')' ? -1 : 0;
    }
    String body = sql.substring(start + macro.length(), end - 1);
    return sql.substring(0, start)
        + columns.stream().map(c -> body.replace("#", c)).collect(Collectors.joining(separator))
        + expand(sql.substring(end), macro, separator, columns);
  }

  @TestFactory
  Stream<DynamicTest> aKeyThatOnlySparkCanCompareStaysThere() {
    return sparksKeys(KEYS.subList(1, 2));
  }

  @TestFactory
  @Tag("full")
  Stream<DynamicTest> inEveryOperator() {
    return sparksKeys(KEYS);
  }

  private static Stream<DynamicTest> sparksKeys(List<String> queries) {
    return EveryType.names(session.spark(), Use.SPARKS_KEY).stream()
        .flatMap(key -> queries.stream().map(sql -> sparksKey(sql, key)));
  }

  private static DynamicTest sparksKey(String sql, String key) {
    // Spark itself turns a collated join key into bytes, which the engine can compare.
    boolean rewritten = key.equals("collated") && (sql.contains("JOIN") || sql.contains("GROUP"));
    return DynamicTest.dynamicTest(
        key + ": " + sql,
        () ->
            compare(sql, List.of(key))
                .allowAnyPlan()
                .allow(rewritten ? SOURCE : sql.contains("min(") ? "JVM expression" : "type")
                .check(List.of(Variant.DEFAULT)));
  }

  @Test
  void aTypeNestedTooDeepStaysOnSpark() {
    nested(SubstraitTypes.MAX_DEPTH).allow(SOURCE).check(List.of(Variant.DEFAULT));
    nested(SubstraitTypes.MAX_DEPTH + 1)
        .allow(SOURCE, "nested more than")
        .check(List.of(Variant.DEFAULT));
  }

  private static SparkComparison nested(int depth) {
    return SparkComparison.of(
        EveryType.nested(session.spark(), depth).repartition(2).sortWithinPartitions("id"));
  }
}
