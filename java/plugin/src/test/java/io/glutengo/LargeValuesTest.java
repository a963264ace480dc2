package io.glutengo;

import static java.util.stream.Collectors.joining;

import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rows and batches that would not fit in the tests' 1 GiB unless batches were capped in bytes. */
@Tag("full")
class LargeValuesTest {
  private final TestSession session = new TestSession();

  @AfterEach
  void close() {
    session.close();
  }

  private void check(String query, String... tolerated) {
    SparkComparison.of(session.sql(query)).tolerate(tolerated).check(List.of(Variant.DEFAULT));
  }

  /** Takes the table t through a scan, shuffles, a join, a sort and the conversion to rows. */
  private void checkEveryStep() {
    session.setUp("CREATE TABLE keys USING parquet AS SELECT id FROM range(0, 1000, 1, 1)");
    check(
        "SELECT /*+ SHUFFLE_HASH(t) */ * FROM t JOIN keys USING (id) DISTRIBUTE BY -id SORT BY id");
  }

  @Test
  void aStringOfAHundredMegabytes() {
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id,"
            + " repeat('0123456789', IF(id = 7, 10000000, 2)) s FROM range(0, 20, 1, 1)");
    checkEveryStep();
  }

  @Test
  void arraysOfAMillionElements() {
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, sequence(id, id + 999999) a"
            + " FROM range(0, 3, 1, 1)");
    checkEveryStep();
    check("SELECT count(*), sum(e) FROM (SELECT explode(a) e FROM t)");
  }

  @Test
  void thousandsOfColumns() {
    String columns =
        IntStream.range(0, 2000)
            .mapToObj(i -> (i % 4 == 0 ? "string(id * %d) c%d" : "id * %d c%d").formatted(i, i))
            .collect(joining(", "));
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, %s FROM range(0, 600, 1, 1)"
            .formatted(columns));
    checkEveryStep();
  }

  @Test
  void smallInputsThatBecomeGigabytes() {
    session.setUp("CREATE TABLE n USING parquet AS SELECT int(id) id FROM range(0, 4096, 1, 1)");
    session.setUp(
        "CREATE TABLE one USING parquet AS SELECT 0 k, repeat('0123456789', 30000) s,"
            + " sequence(1, 80000) a");
    String repeated = " FROM n JOIN one ON id DIV 5000 = k";
    check("SELECT sum(length(binary(concat(s, id))))" + repeated);
    check("SELECT sum(size(IF(id % 9 = 0, array(id), a)))" + repeated);
    check("SELECT sum(length(binary(repeat('ab', IF(id < 99, 1, 150000))))) FROM n", "JVM");
  }
}
