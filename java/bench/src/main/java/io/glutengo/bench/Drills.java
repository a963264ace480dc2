package io.glutengo.bench;

import static io.glutengo.bench.Cluster.Kind.ENCRYPTED;
import static io.glutengo.bench.Cluster.Kind.ONE_HOST;
import static io.glutengo.bench.Cluster.Kind.SHUFFLE_SERVICE;
import static io.glutengo.bench.StressSession.EARLY_SPILLS;
import static io.glutengo.bench.StressSession.await;
import static io.glutengo.bench.StressSession.require;

import io.glutengo.bench.Trap.Fault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.FetchFailed;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskKilled;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/** The stress test of faults. Each drill causes one, and returns the evidence that it happened. */
final class Drills {
  static final String COLUMNS = "Cluster; Case; What happened; Seconds";

  private static final String GROUPS = groups("facts", "id");
  private static final String MAP_TRAP = dealt(groups("facts", Trap.around("id")), "g");
  private static final String REDUCE_TRAP = dealt(GROUPS, Trap.around("g"));
  private static final String TRAPPED_ROWS =
      "SELECT %s AS i, s FROM facts".formatted(Trap.around("id"));
  private static final String SORT = Operators.checksum(TRAPPED_ROWS + " SORT BY s");
  private static final String SHUFFLE = Operators.checksum(TRAPPED_ROWS + " DISTRIBUTE BY s");

  /** Spark chooses which executor meets a damaged block, so a drill repeats until both have. */
  private static final int MOST_ROUNDS = 16;

  @FunctionalInterface
  private interface Body {
    String run(Drills drills) throws Exception;
  }

  private record Drill(String name, Body body, List<Cluster.Kind> clusters) {
    Drill(String name, Body body, Cluster.Kind... clusters) {
      this(name, body, List.of(clusters));
    }
  }

  /**
   * In running order. A fetch failure takes an executor off the list of peers for migration, and a
   * dead one leaves its temporary files, so decommissioning comes early and killing last.
   */
  private static final List<Drill> ALL =
      List.of(
          new Drill("no-memory-setting", Drills::noMemorySetting, SHUFFLE_SERVICE),
          new Drill("task-retry", Drills::taskRetry, ONE_HOST),
          new Drill("speculation", Drills::speculation, ENCRYPTED),
          new Drill("failing-file-system", Drills::failingFileSystem, ONE_HOST),
          new Drill("out-of-memory", Drills::outOfMemory, ONE_HOST),
          new Drill("full-disk", Drills::fullDisk, ONE_HOST, ENCRYPTED),
          new Drill("cancellation", Drills::cancellation, ONE_HOST),
          new Drill("decommissioning", Drills::decommissioning, ONE_HOST),
          new Drill("flipped-spill", d -> d.damagedSpill(Fault.FLIP_SPILL), ONE_HOST, ENCRYPTED),
          new Drill(
              "truncated-spill", d -> d.damagedSpill(Fault.TRUNCATE_SPILL), ONE_HOST, ENCRYPTED),
          new Drill(
              "flipped-block", d -> d.damagedBlock(Fault.FLIP_SHUFFLE), Cluster.Kind.values()),
          new Drill(
              "truncated-block",
              d -> d.damagedBlock(Fault.TRUNCATE_SHUFFLE),
              Cluster.Kind.values()),
          new Drill(
              "emptied-block", d -> d.damagedBlock(Fault.EMPTY_SHUFFLE), Cluster.Kind.values()),
          new Drill("dynamic-allocation", Drills::dynamicAllocation, SHUFFLE_SERVICE),
          new Drill("killed-in-map", d -> d.killed(MAP_TRAP), ONE_HOST),
          // On one host the survivor would just read the dead executor's files.
          new Drill("killed-in-reduce", d -> d.killed(REDUCE_TRAP), ENCRYPTED));

  private final Cluster cluster;
  private final StressSession session;

  Drills(Cluster cluster) {
    this.cluster = cluster;
    this.session = cluster.session;
  }

  static List<String> names() {
    return ALL.stream().map(Drill::name).toList();
  }

  static List<String> chosen(Cluster.Kind kind, List<String> cases) {
    return ALL.stream()
        .filter(drill -> drill.clusters.contains(kind))
        .map(Drill::name)
        .filter(name -> cases.isEmpty() || cases.contains(name))
        .toList();
  }

  /** A scan, a broadcast join, and an aggregate across a hash shuffle. */
  private static String groups(String table, String id) {
    return "SELECT %s %% 50021 AS g, count(*) AS n, max(concat(s, name)) AS top".formatted(id)
        + " FROM %s JOIN dims USING (k) GROUP BY 1".formatted(table);
  }

  /** Deals the groups round-robin. Their order depends on which executor reads the shuffle. */
  private static String dealt(String groups, String key) {
    return Operators.checksum(
        "SELECT %s, n, top FROM (SELECT /*+ REPARTITION(7) */ * FROM (%s))".formatted(key, groups));
  }

  void run(List<String> cases) throws Exception {
    session.spark.udf().register("trap", new Trap(cluster.switches), DataTypes.LongType);
    session.createTables(240_000, 6);
    for (String name : chosen(cluster.kind, cases)) {
      session.check(name + " on " + cluster.kind.id(), () -> run(ALL.get(names().indexOf(name))));
    }
  }

  private void run(Drill drill) throws Exception {
    long start = System.nanoTime();
    boolean fixedSize = cluster.kind != SHUFFLE_SERVICE;
    await("both executors ran", () -> !fixedSize || cluster.executors().size() == 2);
    List<String> executors = cluster.executors();
    FileUtils.cleanDirectory(cluster.switches.toFile());
    cluster.takeTasks();
    String evidence = drill.body.run(this);
    if (fixedSize && !drill.name.matches("killed.*|decommissioning")) {
      require(cluster.executors().containsAll(executors), "an executor died");
      session.awaitNoTemporaryFiles();
    }
    String seconds = Report.number((System.nanoTime() - start) / 1e9);
    session.findings.row(cluster.kind.id(), drill.name, evidence, seconds);
  }

  /** The trap is the one thing that may run in the JVM. */
  private double verify(String sql) throws Exception {
    return session.verify(session.spark.sql(sql), session.expected(sql), "trap(");
  }

  /** Requires Spark's rows in spite of the switch's fault, and returns the tasks that ran. */
  private List<SparkListenerTaskEnd> survive(Path armed, String sql) throws Exception {
    session.expected(sql);
    cluster.takeTasks();
    Files.createFile(armed);
    verify(sql);
    require(!Files.deleteIfExists(armed), "the fault never happened");
    return cluster.takeTasks();
  }

  private List<SparkListenerTaskEnd> survive(Fault fault, String sql) throws Exception {
    return survive(fault.switchIn(cluster.switches), sql);
  }

  private static long requireSome(
      List<SparkListenerTaskEnd> tasks, String what, Predicate<SparkListenerTaskEnd> test) {
    long count = tasks.stream().filter(test).count();
    require(count > 0, "no task " + what);
    return count;
  }

  private static void requireFailure(List<SparkListenerTaskEnd> tasks, String text) {
    requireSome(
        tasks,
        "failed with " + text,
        task -> task.reason() instanceof ExceptionFailure e && e.toErrorString().contains(text));
  }

  private String taskRetry() throws Exception {
    requireFailure(survive(Fault.THROW, MAP_TRAP), "a trap was sprung");
    requireFailure(survive(Fault.THROW, REDUCE_TRAP), "a trap was sprung");
    return "A map task and a reduce task failed; Spark's rows";
  }

  private String speculation() throws Exception {
    requireSome(
        survive(Fault.STALL, MAP_TRAP),
        "was overtaken by a copy",
        task -> task.taskInfo().speculative() && task.taskInfo().successful());
    return "A copy overtook a stalled task; Spark's rows";
  }

  private String killed(String sql) throws Exception {
    List<SparkListenerTaskEnd> tasks = survive(Fault.DIE, sql);
    requireSome(tasks, "lost its executor", task -> task.reason() instanceof ExecutorLostFailure);
    if (sql.equals(MAP_TRAP)) {
      return "An executor died in a map task; Spark's rows";
    }
    long retried = requireSome(tasks, "ran in a retried stage", task -> task.stageAttemptId() > 0);
    return "An executor died, and %d tasks ran in retried stages; Spark's rows".formatted(retried);
  }

  private String damagedBlock(Fault fault) throws Exception {
    Set<String> readers = new TreeSet<>();
    int rounds = 0;
    for (; readers.size() < 2; rounds++) {
      require(rounds < MOST_ROUNDS, "the only fetch failures were " + readers);
      for (SparkListenerTaskEnd task : survive(fault, SHUFFLE)) {
        require(!(task.reason() instanceof ExceptionFailure), "it was not a fetch failure");
        if (task.reason() instanceof FetchFailed fetch && fetch.bmAddress() != null) {
          boolean own = fetch.bmAddress().executorId().equals(task.taskInfo().executorId());
          readers.add(own ? "local" : "remote");
        }
      }
    }
    return "Local and remote fetch failures in %d queries; Spark's rows".formatted(rounds);
  }

  private String damagedSpill(Fault fault) throws Exception {
    requireFailure(session.with(EARLY_SPILLS, () -> survive(fault, SORT)), "spill file");
    requireSome(
        session.with(EARLY_SPILLS, () -> survive(fault, SHUFFLE)),
        "noticed the shuffle writer's damaged spill",
        task -> task.taskInfo().failed());
    return "Tasks failed on a sort's and on a shuffle writer's spill; Spark's rows";
  }

  private String failingFileSystem() throws Exception {
    session
        .spark
        .read()
        .parquet("flaky:" + session.table("facts"))
        .createOrReplaceTempView("flaky");
    String sql = Operators.checksum(groups("flaky", "id"));
    Path once = cluster.switches.resolve(FlakyFileSystem.FAIL_ONCE);
    requireFailure(survive(once, sql), FlakyFileSystem.MESSAGE);
    Files.createFile(cluster.switches.resolve(FlakyFileSystem.FAIL_ALWAYS));
    session.verifyError(sql, "FAILED_READ_FILE", "flaky:", FlakyFileSystem.MESSAGE);
    return "One failed read gave Spark's rows, and lasting ones an error that names the file";
  }

  private String outOfMemory() throws Exception {
    session.verifyOutOfMemory();
    verify(SHUFFLE);
    return "Spark's error named the operator and the setting; the executors lived";
  }

  private String fullDisk() throws Exception {
    // An executor unpacks the library for its first native task.
    verify(SHUFFLE);
    cluster.limitFileSize("16384");
    try {
      session.verifyError(SHUFFLE, "File too large", "io.glutengo.shuffle");
      session.with(
          EARLY_SPILLS,
          () -> {
            session.verifyError(SORT, "File too large", "Cannot write the spill file");
            return null;
          });
      session.awaitNoTemporaryFiles();
    } finally {
      cluster.limitFileSize("unlimited");
    }
    verify(SHUFFLE);
    return "Errors from a shuffle and a spill, no files left, then Spark's rows";
  }

  private String cancellation() throws Exception {
    var random = new Random();
    int stopped = 0;
    int rounds = 12;
    session.expected(MAP_TRAP);
    int millis = (int) (session.with(EARLY_SPILLS, () -> verify(MAP_TRAP)) * 1000);
    for (int round = 0; round < rounds; round++) {
      if (session.cancelAfter(
          random.nextInt(millis),
          round % 2 == 0,
          () -> session.with(EARLY_SPILLS, () -> verify(MAP_TRAP)))) {
        stopped++;
      }
    }
    verify(MAP_TRAP);
    List<SparkListenerTaskEnd> tasks = cluster.takeTasks();
    require(tasks.stream().noneMatch(t -> t.reason() instanceof ExceptionFailure), "a task failed");
    long killed = requireSome(tasks, "was killed", task -> task.reason() instanceof TaskKilled);
    return "%d of %d queries stopped, %d tasks killed, no files left; then Spark's rows"
        .formatted(stopped, rounds, killed);
  }

  private String decommissioning() throws Exception {
    rereadAfter(
        writer -> {
          cluster.decommission(writer);
          await("the executor left", () -> !cluster.executors().contains(writer));
        });
    return "An executor's blocks moved, and no map ran again; Spark's rows";
  }

  private String dynamicAllocation() throws Exception {
    rereadAfter(writer -> await("all executors left", () -> cluster.executors().isEmpty()));
    return "All executors left, and no map ran again; Spark's rows";
  }

  @FunctionalInterface
  private interface Departure {
    void of(String executor) throws Exception;
  }

  /** Runs a query, lets an executor with its map output go, and runs the reduce side again. */
  private void rereadAfter(Departure departure) throws Exception {
    Predicate<SparkListenerTaskEnd> isMap = task -> task.taskType().equals("ShuffleMapTask");
    Answer expected = session.expected(GROUPS);
    cluster.takeTasks();
    Dataset<Row> query = session.spark.sql(GROUPS);
    session.verify(query, expected);
    departure.of(
        cluster.takeTasks().stream()
            .filter(isMap)
            .findFirst()
            .orElseThrow()
            .taskInfo()
            .executorId());
    session.verify(query, expected);
    List<SparkListenerTaskEnd> tasks = cluster.takeTasks();
    require(tasks.stream().noneMatch(isMap), "a map task ran again");
    requireSome(
        tasks, "read a block", t -> t.taskMetrics().shuffleReadMetrics().totalBytesRead() > 0);
  }

  private String noMemorySetting() throws Exception {
    verify(MAP_TRAP);
    List<Long> mib =
        JavaSparkContext.fromSparkContext(session.spark.sparkContext())
            .parallelize(List.of(0), 1)
            .map(
                ignored ->
                    List.of(
                        Runtime.getRuntime().maxMemory() >> 20,
                        SparkEnv.get().memoryManager().maxOffHeapStorageMemory() >> 20))
            .first();
    long total = session.spark.sparkContext().executorMemory();
    require(mib.get(1) > 0 && mib.get(0) + mib.get(1) <= total, "an executor has " + mib + " MiB");
    return "Of %d MiB, %d were heap and %d off-heap; Spark's rows"
        .formatted(total, mib.get(0), mib.get(1));
  }
}
