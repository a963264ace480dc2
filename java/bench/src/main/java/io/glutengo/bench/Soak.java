package io.glutengo.bench;

import static io.glutengo.bench.StressSession.require;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** The stress test of leaks: many queries in one session, which succeed, fail or are cancelled. */
final class Soak {
  static final String COLUMNS =
      "Queries; Failed; Cancelled; MiB beyond the JVM's own; Live heap MiB; File descriptors;"
          + " Threads; Threads not Spark's; Local files";
  static final Resources RESOURCES = Resources.watched(2, 1024, 64);

  /** The first is the baseline, by when caches and pools have filled. */
  private static final List<Integer> CHECKPOINTS = List.of(250, 625, 1000);

  /** The engine keeps idle pages for 5 seconds. */
  private static final long SETTLING_MILLIS = 6000;

  /** In these, FACTS stands for the table under a filter that makes each plan a new one. */
  private static final List<String> NATIVE =
      List.of(
          "SELECT id + k, upper(s) FROM FACTS WHERE s LIKE '%ab%'",
          "SELECT k, count(*), max(s) FROM FACTS GROUP BY k",
          "SELECT DISTINCT substr(s, 1, 4) FROM FACTS",
          "SELECT k, size(collect_list(s)) FROM FACTS GROUP BY k",
          "SELECT id, name FROM FACTS JOIN dims USING (k)",
          "SELECT /*+ SHUFFLE_HASH(f) */ s, name FROM FACTS f FULL JOIN dims USING (k)",
          "SELECT * FROM FACTS SORT BY s",
          "SELECT * FROM FACTS ORDER BY s LIMIT 10",
          "SELECT 1 FROM (SELECT * FROM FACTS LIMIT 10)",
          "SELECT id, rank() OVER (PARTITION BY k ORDER BY s) FROM FACTS",
          "SELECT /*+ REPARTITION(3) */ * FROM FACTS",
          "SELECT s, explode(array(id, k)) FROM FACTS");

  /** Spark's code inside a native stage, and Spark's aggregate after one. */
  private static final List<String> MIXED =
      List.of(
          "SELECT reflect('java.lang.String', 'valueOf', k) FROM FACTS WHERE id % 10 = 0",
          "SELECT k % 7, percentile(id, 0.5, 2) FROM FACTS GROUP BY 1",
          "SELECT string(approx_percentile(decimal(k % 1000), 0)) FROM FACTS");

  private record Failing(String select, String error) {}

  private static final List<Failing> FAILING =
      List.of(
          new Failing("SELECT s, 1 DIV (id - 9000) FROM FACTS SORT BY s", "DIVIDE_BY_ZERO"),
          new Failing("SELECT int(s) AS n FROM FACTS DISTRIBUTE BY n", "CAST_INVALID_INPUT"),
          new Failing(
              "SELECT IF(id = 19000, raise_error(name), s) FROM FACTS JOIN dims USING (k)",
              "name 399"));

  /** Each runs for far longer than it is given. */
  private static final List<String> LONG =
      List.of(
          "SELECT xxhash64(id) AS h FROM range(0, 2000000000, 1, 2) SORT BY h",
          "SELECT xxhash64(id) AS h FROM range(0, 2000000000, 1, 2) DISTRIBUTE BY h",
          "SELECT /*+ SHUFFLE_HASH(a) */ * FROM range(0, 2000000000, 1, 2) a JOIN dims ON id = k");

  private record Levels(
      long resident, long heap, int descriptors, int threads, long ownThreads, int files) {}

  private final StressSession session;
  private final ResidentMemory memory;
  private final Random random = new Random(1);
  private int failed;
  private int cancelled;

  Soak(StressSession session, ResidentMemory memory) {
    this.session = session;
    this.memory = memory;
  }

  void run() throws Exception {
    session.spark.conf().set("spark.sql.ansi.enabled", "true");
    session.createTables(20_000, 2);
    Levels baseline = null;
    int done = 0;
    for (int checkpoint : CHECKPOINTS) {
      while (done < checkpoint) {
        int number = ++done;
        Map<String, String> settings = number % 3 == 0 ? StressSession.EARLY_SPILLS : Map.of();
        session.check("query " + number, () -> session.with(settings, () -> runOne(number)));
      }
      session.check("clean-up", session::awaitNoTemporaryFiles);
      Levels now = settle();
      Levels first = Objects.requireNonNullElse(baseline, now);
      baseline = first;
      session.findings.row(
          done,
          failed,
          cancelled,
          now.resident,
          now.heap,
          now.descriptors,
          now.threads,
          now.ownThreads,
          now.files);
      session.check("after " + done + " queries", () -> requireFlat(first, now));
    }
    long peak = memory.peak().beyondJvmMib();
    String note = "The peak beyond the JVM's own is %d MiB, and the bound %d.";
    session.findings.notes().add(note.formatted(peak, RESOURCES.boundMib()));
    session.check("peak", () -> require(peak <= RESOURCES.boundMib(), "it is over its bound"));
  }

  private Void runOne(int number) throws Exception {
    int roll = random.nextInt(100);
    if (roll < 8) {
      Failing query = pick(FAILING);
      session.verifyError(sql(query.select, number), query.error);
      failed++;
    } else if (roll < 9) {
      session.verifyOutOfMemory();
      failed++;
    } else if (roll < 17) {
      String sql = sql(pick(LONG), number);
      require(
          session.cancelAfter(
              random.nextInt(200), random.nextBoolean(), () -> session.spark.sql(sql).collect()),
          "a cancelled query ran to its end");
      cancelled++;
    } else if (roll < 27) {
      verify(pick(MIXED), number, "JVM expression", "Spark operator");
    } else {
      verify(pick(NATIVE), number);
    }
    return null;
  }

  private void verify(String select, int number, String... allowed) throws Exception {
    Answer expected = session.expected(sql(select, 0));
    session.verify(session.spark.sql(sql(select, number)), expected, allowed);
  }

  private static String sql(String select, int number) {
    String facts = "(SELECT * FROM facts WHERE id >= -%d)".formatted(number);
    return Operators.checksum(select.replace("FACTS", facts));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Spark removes a shuffle's files only once the garbage collector has found it dead. */
  private Levels settle() throws InterruptedException {
    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(SETTLING_MILLIS / 3);
    }
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    // Spark's pools grow up to their caps, and shrink after an idle minute.
    long sparkThreads =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !thread.getName().startsWith("gluten-go"))
            .count();
    int threads = count("/proc/self/task");
    return new Levels(
        memory.beyondJvmMib(),
        heap,
        count("/proc/self/fd"),
        threads,
        threads - sparkThreads,
        session.localFiles().size());
  }

  private static int count(String directory) {
    return Objects.requireNonNull(new File(directory).list()).length;
  }

  private static void requireFlat(Levels first, Levels now) {
    // Go's heap swings by the 32 MiB of garbage that it may gather.
    require(now.resident <= first.resident + 40, "resident memory has grown");
    require(now.heap <= first.heap + 24, "the live heap has grown");
    require(now.descriptors <= first.descriptors + 4, "the open files have grown");
    require(now.ownThreads <= first.ownThreads + 8, "the threads have grown");
    // The last query's shuffles may still be reachable.
    require(now.files <= first.files + 24, "the local files have grown");
  }
}
