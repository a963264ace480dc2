package io.glutengo.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark with gluten-go, and the checks that the stress tests make of its queries. */
final class StressSession implements AutoCloseable {
  static final Map<String, String> EARLY_SPILLS = Map.of("spark.gluten.go.spillThreshold", "128k");

  /** A group that cannot fit in a pool of up to 200 MiB. */
  static final String TOO_LARGE =
      "SELECT size(collect_list(xxhash64(id))) FROM range(0, 30000000, 1, 1)";

  private static final Map<String, String> PLUGIN_OFF = Map.of("spark.gluten.enabled", "false");
  private static final int PATIENCE_SECONDS = 90;

  /** A promise that did not hold. */
  static final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1;

    Broken(String message, Throwable cause) {
      super(message, cause);
    }
  }

  @FunctionalInterface
  interface Check {
    void run() throws Exception;
  }

  final SparkSession spark;
  final Findings findings = Findings.empty();

  private final Path out;
  private final SparkSqlSession session;
  private final Map<String, Answer> answers = new HashMap<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  StressSession(Job job) {
    out = job.out();
    session = new SparkSqlSession(job);
    spark = session.spark();
  }

  /** Holds all that a part writes but its logs and findings. */
  static Path scratch(Path out) {
    return out.resolve("scratch");
  }

  static Map<String, String> settings(Path out) {
    var settings = new HashMap<>(new Operators().sparkSettings());
    settings.put("spark.local.dir", scratch(out).resolve("local").toString());
    settings.put("spark.unsafe.exceptionOnMemoryLeak", "true");
    settings.put("spark.sql.shuffle.partitions", "4");
    // A task for each file.
    settings.put("spark.sql.files.openCostInBytes", "1g");
    // Spark's history of the session would otherwise grow on the heap for a thousand queries.
    Stream.of("ui.retainedJobs", "ui.retainedStages", "sql.ui.retainedExecutions")
        .forEach(key -> settings.put("spark." + key, "20"));
    // These pools would start a thread for each query, up to a thousand.
    Stream.of("shuffleExchange", "broadcastExchange", "resultQueryStage")
        .forEach(pool -> settings.put("spark.sql." + pool + ".maxThreadThreshold", "8"));
    return settings;
  }

  static void require(boolean promise, String otherwise) {
    if (!promise) {
      throw new Broken(otherwise, null);
    }
  }

  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!condition.getAsBoolean()) {
      require(System.nanoTime() < deadline, "waited in vain until " + what);
      Thread.sleep(50);
    }
  }

  /** Runs a check, records its failure, and saves the findings in case the JVM dies later. */
  void check(String name, Check check) throws IOException {
    try {
      check.run();
    } catch (Exception failure) {
      System.err.println(name + " failed:");
      failure.printStackTrace();
      findings.require(
          false, name + ": " + (failure instanceof Broken ? failure.getMessage() : failure));
    }
    Json.write(Findings.file(out), findings);
  }

  Path table(String name) {
    return scratch(out).resolve(name);
  }

  /** Writes {@code facts(id, k, s)}, and {@code dims(k, name)} with a row for each k. */
  void createTables(int rows, int files) throws Exception {
    create(
        "facts",
        "SELECT id, id * 7 %% 997 AS k, md5(string(id)) AS s FROM range(0, %d, 1, %d)"
            .formatted(rows, files));
    create("dims", "SELECT id AS k, concat('name ', id) AS name FROM range(0, 997, 1, 1)");
  }

  private void create(String name, String select) throws Exception {
    String path = table(name).toString();
    with(
        PLUGIN_OFF,
        () -> {
          spark.sql(select).write().parquet(path);
          return null;
        });
    spark.read().parquet(path).createOrReplaceTempView(name);
  }

  <T> T with(Map<String, String> settings, Callable<T> work) throws Exception {
    var before = new HashMap<String, String>();
    settings.keySet().stream()
        .filter(spark.sessionState().conf()::contains)
        .forEach(key -> before.put(key, spark.conf().get(key)));
    try {
      settings.forEach(spark.conf()::set);
      return work.call();
    } finally {
      settings.keySet().forEach(spark.conf()::unset);
      before.forEach(spark.conf()::set);
    }
  }

  /** Returns plain Spark's answer, which is computed once. */
  Answer expected(String sql) throws Exception {
    if (!answers.containsKey(sql)) {
      var query = new Query("expected", sql);
      answers.put(sql, with(PLUGIN_OFF, () -> session.execute(query).answer()));
    }
    return answers.get(sql);
  }

  /**
   * Requires the expected answer from a plan that is wholly native, but for violations that contain
   * one of the allowed texts. Returns the seconds taken.
   */
  double verify(Dataset<Row> query, Answer expected, String... allowed) throws Exception {
    Session.Execution execution = session.collect(query, System.nanoTime());
    Comparison.difference(expected, execution.answer())
        .ifPresent(difference -> require(false, "wrong answer: " + difference));
    for (String fault : execution.planFaults()) {
      require(Stream.of(allowed).anyMatch(fault::contains), fault);
    }
    return execution.seconds();
  }

  /** Requires that the query fail, with all the texts in its error or the causes. */
  void verifyError(String sql, String... texts) {
    try {
      spark.sql(sql).collectAsList();
    } catch (Exception failure) {
      requireTexts(failure, texts);
      return;
    }
    require(false, "the query succeeded, where it should fail with " + List.of(texts));
  }

  void verifyOutOfMemory() {
    verifyError(TOO_LARGE, "SparkOutOfMemoryError", "aggregate", "spark.memory.offHeap.size");
  }

  private static void requireTexts(Exception failure, String... texts) {
    String trace = ExceptionUtils.getStackTrace(failure);
    for (String text : texts) {
      if (!trace.contains(text)) {
        throw new Broken("the error does not say '%s': %s".formatted(text, failure), failure);
      }
    }
  }

  /** Cancels the check's jobs from the given moment on, and tells whether that stopped it. */
  boolean cancelAfter(long millis, boolean interrupt, Check check) {
    SparkContext context = spark.sparkContext();
    String group = UUID.randomUUID().toString();
    context.setJobGroup(group, "to be cancelled", interrupt);
    Future<?> canceller =
        timer.scheduleWithFixedDelay(
            () -> context.cancelJobGroup(group), millis, 10, TimeUnit.MILLISECONDS);
    try {
      check.run();
      return false;
    } catch (Exception failure) {
      requireTexts(failure, "cancelled job group");
      return true;
    } finally {
      canceller.cancel(false);
      context.clearJobGroup();
    }
  }

  /** Returns the files of the block managers under Spark's local directory. */
  List<File> localFiles() {
    return filesUnder(scratch(out).resolve("local").toFile()).stream()
        .filter(file -> file.getParentFile().getParentFile().getName().startsWith("blockmgr-"))
        .toList();
  }

  /** Unlike {@code Files.walk}, this bears files that vanish meanwhile. */
  static List<File> filesUnder(File directory) {
    List<File> files = new ArrayList<>();
    File[] entries = directory.listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      files.addAll(entry.isFile() ? List.of(entry) : filesUnder(entry));
    }
    return files;
  }

  /** Waits for killed tasks to end, and requires that they leave no spill or unfinished output. */
  void awaitNoTemporaryFiles() throws InterruptedException {
    await(
        "the temporary files were gone",
        () -> localFiles().stream().noneMatch(f -> f.getName().matches("temp_.*|.*\\.data\\..*")));
  }

  @Override
  public void close() {
    timer.shutdownNow();
    session.close();
  }
}
