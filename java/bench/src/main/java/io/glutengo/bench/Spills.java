package io.glutengo.bench;

import static io.glutengo.bench.StressSession.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The stress test of each spilling operator: one task, with far more state than memory. */
final class Spills {
  static final String COLUMNS =
      "Case; Seconds at 10x; At 20x; Growth; MiB spilled at 20x; Peak MiB beyond the JVM's own";
  static final Resources RESOURCES = Resources.watched(1, 1536, 32);

  /** A row is this many longs: the key c0, then c1 and so on. */
  private static final int WIDTH = 8;

  /** Twice the data may take this many times as long, and a second more. */
  private static final int MOST_GROWTH = 3;

  /** Is always true, and makes a join keep every column of b. */
  private static final String MATCH =
      "a.c0 = b.c0 AND xxhash64(a.c0, %s) <> 0".formatted(columns(i -> "b.c" + i));

  /**
   * A query, and a closed form that gives its rows without the operator.
   *
   * @param node part of the name of the plan node that must spill
   */
  private record Case(
      String name, String node, String select, String closedForm, Map<String, String> settings) {
    Case(String name, String node, String select, String closedForm) {
      this(name, node, select, closedForm, Map.of());
    }
  }

  private Spills() {}

  static List<String> names() {
    return cases(0).stream().map(Case::name).toList();
  }

  static void run(StressSession session, ResidentMemory memory, List<String> chosen)
      throws IOException {
    long rowsInMemory = ((long) RESOURCES.poolMib() << 20) / (WIDTH * Long.BYTES);
    // Keeps the exchanges out from between a range of one partition and the operator.
    session.spark.conf().set("spark.sql.maxSinglePartitionBytes", "1t");
    session.spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    session.check("warm-up", () -> measure(session, cases(10 * rowsInMemory).get(0)));
    for (int i = 0; i < names().size(); i++) {
      Case small = cases(10 * rowsInMemory).get(i);
      Case large = cases(20 * rowsInMemory).get(i);
      if (chosen.isEmpty() || chosen.contains(small.name)) {
        session.check(small.name, () -> compare(session, memory, small, large));
      }
    }
    session.findings.notes().add("The bound is %d MiB.".formatted(RESOURCES.boundMib()));
    session.check("clean-up", session::awaitNoTemporaryFiles);
  }

  private static void compare(StressSession session, ResidentMemory memory, Case small, Case large)
      throws Exception {
    memory.forgetPeak();
    Measurement first = measure(session, small);
    Measurement second = measure(session, large);
    if (!second.isInStepWith(first)) {
      // One slow run may be the machine's fault.
      second = measure(session, large);
    }
    long peak = memory.peak().beyondJvmMib();
    session.findings.row(
        small.name,
        Report.number(first.seconds),
        Report.number(second.seconds),
        Report.number(second.seconds / first.seconds) + "x",
        second.spilledBytes >> 20,
        peak);
    require(second.isInStepWith(first), "its time outgrows its data");
    require(peak <= RESOURCES.boundMib(), "resident memory is not within its bound");
  }

  private record Measurement(double seconds, long spilledBytes) {
    boolean isInStepWith(Measurement half) {
      return seconds <= MOST_GROWTH * half.seconds + 1;
    }
  }

  private static Measurement measure(StressSession session, Case sized) throws Exception {
    Answer expected = session.expected(Operators.checksum(sized.closedForm));
    // An operator that a case switches off runs on Spark, which gives the switch as the reason.
    String[] allowed = sized.settings.keySet().toArray(String[]::new);
    return session.with(
        sized.settings,
        () -> {
          Dataset<Row> query = session.spark.sql(Operators.checksum(sized.select));
          double seconds = session.verify(query, expected, allowed);
          long spilled = Plans.spilledBytes(query.queryExecution().executedPlan(), sized.node);
          require(spilled > 0, "no " + sized.node + " node spilled");
          return new Measurement(seconds, spilled);
        });
  }

  /** Each operator holds n rows. */
  private static List<Case> cases(long n) {
    List<Case> cases = new ArrayList<>(aggregates(n));
    cases.addAll(hashJoins(n));
    cases.addAll(otherJoins(n));
    String all = columns(i -> "c" + i);
    String numbered = "SELECT *, row_number() OVER (ORDER BY place) FROM %s";
    // A prime that does not divide n permutes the ids.
    String place = "id * 1000003 % " + n;
    String shuffled = "(SELECT %s AS place, %s FROM %s)".formatted(place, row(place), ids(0, n));
    String inOrder = "SELECT id, %s, int(id + 1) FROM %s".formatted(row("id"), ids(0, n));
    cases.add(new Case("sort", "SortExec", numbered.formatted(shuffled), inOrder));
    cases.add(
        new Case(
            "window",
            "Window",
            "SELECT %s, count(*) OVER () FROM %s".formatted(all, rows(0, n)),
            "SELECT *, %dL FROM %s".formatted(n, rows(0, n))));
    for (int partitions : new int[] {2, 20_000}) {
      cases.add(
          new Case(
              "shuffle-" + partitions,
              "ColumnarExchange",
              "SELECT * FROM %s DISTRIBUTE BY c0".formatted(rows(0, n)),
              "SELECT * FROM " + rows(0, n),
              Map.of("spark.sql.shuffle.partitions", Integer.toString(partitions))));
    }
    Case join = cases.get(cases.stream().map(Case::name).toList().indexOf("inner-join"));
    cases.add(
        new Case(
            "join-below-spark-sort",
            join.node,
            join.select + " SORT BY 3",
            join.closedForm,
            Map.of("spark.gluten.sql.columnar.sort", "false")));
    return cases;
  }

  private static List<Case> aggregates(long n) {
    String payload = columns(i -> i == 0 ? "c0" : "max(c" + i + ")");
    long lists = n / 4;
    return List.of(
        new Case(
            "many-groups",
            "Aggregate",
            "SELECT %s, count(*) FROM (SELECT %s FROM %s) GROUP BY c0"
                .formatted(payload, row("id % " + n), ids(0, n + n / 4)),
            "SELECT %s, IF(id < %d, 2L, 1L) FROM %s".formatted(row("id"), n / 4, ids(0, n))),
        new Case(
            "one-group",
            "Aggregate",
            "SELECT count(DISTINCT %s) FROM (SELECT %s FROM %s)"
                .formatted(columns(i -> "c" + i), row("id % " + n), ids(0, n + n / 4)),
            "SELECT " + n + "L"),
        new Case(
            "collect-list",
            "Aggregate",
            "SELECT g, %s FROM (SELECT id %% %d AS g, %s FROM %s) GROUP BY g"
                .formatted(columns(i -> "collect_list(c" + i + ")"), lists, row("id"), ids(0, n)),
            "SELECT id, %s FROM %s".formatted(columns(i -> list(i, lists)), ids(0, lists))));
  }

  /** The four values of a column whose ids are a multiple of the stride apart. */
  private static String list(int column, long stride) {
    return IntStream.range(0, 4)
        .mapToObj(i -> value("id + " + i * stride, column))
        .collect(Collectors.joining(", ", "array(", ")"));
  }

  /** The table b has the ids below n. Half of a's are among them. */
  private static List<Case> hashJoins(long n) {
    long low = n - n / 8;
    long high = n + n / 8;
    String a = rows(low, high);
    String b = rows(0, n);
    String join =
        "SELECT /*+ SHUFFLE_HASH(b) */ %s FROM " + a + " a %s JOIN " + b + " b ON " + MATCH;
    String pair =
        "SELECT IF(id >= %d, %s, NULL), %s FROM "
            .formatted(
                low,
                value("id", 0),
                columns(i -> "IF(id < %d, %s, NULL)".formatted(n, value("id", i))));
    String key = "SELECT " + value("id", 0) + " FROM ";
    var cases = new ArrayList<Case>();
    var closedForms = new HashMap<String, String>();
    closedForms.put("inner", pair + ids(low, n));
    closedForms.put("left", pair + ids(low, high));
    closedForms.put("right", pair + ids(0, n));
    closedForms.put("full", pair + ids(0, high));
    closedForms.put("semi", key + ids(low, n));
    closedForms.put("anti", key + ids(n, high));
    for (String type : List.of("inner", "left", "right", "full", "semi", "anti")) {
      String output = type.equals("semi") || type.equals("anti") ? "a.c0" : "a.c0 AS k, b.*";
      cases.add(
          new Case(
              type + "-join", "HashJoin", join.formatted(output, type), closedForms.get(type)));
    }
    cases.add(
        new Case(
            "existence-join",
            "HashJoin",
            "SELECT c0 FROM %s a WHERE c1 > 0 OR EXISTS (SELECT /*+ SHUFFLE_HASH(b) */ 1 FROM %s b WHERE %s)"
                .formatted(a, b, MATCH),
            key + ids(low, high) + " WHERE id < %d OR %s > 0".formatted(n, value("id", 1))));
    return cases;
  }

  private static List<Case> otherJoins(long n) {
    // These pack well and come in parts, since a broadcast passes through the driver's buffers.
    String parts = "range(0, %d, 1, 100)".formatted(n);
    String packed =
        "(SELECT %s FROM %%s)".formatted(columns(i -> "id + %d AS c%d".formatted(i, i)));
    return List.of(
        new Case(
            "one-key-join",
            "HashJoin",
            "SELECT /*+ SHUFFLE_HASH(b) */ b.* FROM %s a JOIN (SELECT id DIV %d AS g, %s FROM %s) b ON a.id = g"
                .formatted(ids(0, 2), n, row("id"), ids(0, n)),
            "SELECT 0L, * FROM " + rows(0, n)),
        new Case(
            "nested-loop-join",
            "Cartesian",
            "SELECT /*+ SHUFFLE_REPLICATE_NL(b) */ * FROM %s a JOIN %s b ON (a.id ^ c0) & 1 = 0"
                .formatted(ids(0, 2), rows(0, n)),
            "SELECT c0 & 1, * FROM " + rows(0, n)),
        new Case(
            "broadcast-join",
            "BroadcastHashJoin",
            "SELECT /*+ BROADCAST(b) */ b.* FROM %s a JOIN %s b ON a.id = c0"
                .formatted(ids(n - n / 8, n + n / 8), packed.formatted(parts)),
            "SELECT * FROM " + packed.formatted(ids(n - n / 8, n))));
  }

  private static String ids(long from, long to) {
    return "range(%d, %d, 1, 1)".formatted(from, to);
  }

  private static String rows(long from, long to) {
    return "(SELECT %s FROM %s)".formatted(row("id"), ids(from, to));
  }

  private static String row(String id) {
    return columns(i -> value(id, i) + " AS c" + i);
  }

  /** Differs for each id and column, and does not compress. */
  private static String value(String id, int column) {
    return "xxhash64((%s) * %d + %d)".formatted(id, WIDTH, column);
  }

  private static String columns(IntFunction<String> column) {
    return IntStream.range(0, WIDTH).mapToObj(column).collect(Collectors.joining(", "));
  }
}
