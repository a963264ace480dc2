package io.glutengo.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.memory.ExecutionBudget;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.testing.TestSession;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.SparkOutOfMemoryError;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/** Tests the boundary in real tasks, on plans made by hand. */
class PipelineTest {
  private static final List<DataType> LONG = List.of(DataTypes.LongType);

  private static final List<String> ALL_TYPES =
      List.of(
          "id % 3 = 0",
          "tinyint(id % 100)",
          "smallint(-id)",
          "int(id)",
          "id * 1000000007",
          "float(id / 7)",
          "id / 9",
          "cast(id / 8 as decimal(18, 3))",
          "cast(-id as decimal(38, 2))",
          "cast(id - 700 as decimal(38, 0)) * 123456789012345678901234567",
          "repeat('é', int(id % 20))",
          "binary(repeat('b', int(id % 15)))",
          "date_from_unix_date(int(id))",
          "timestamp_seconds(id)",
          "cast(timestamp_seconds(id) as timestamp_ntz)",
          "make_ym_interval(int(id))",
          "make_dt_interval(int(id))",
          "make_interval(0, int(id), 0, 2, 0, 0, 3)",
          "null",
          "array_repeat(nullif(id % 4, 1), int(id % 5))",
          "array(array(string(id), null), null, array())",
          "map(id, array(id % 2 = 0), -1 - id, null)",
          "named_struct('a', nullif(id % 3, 0), 'b', if(id % 4 = 0, null, struct(string(id),"
              + " null)))");

  private static TestSession session;
  private static SparkSession spark;
  private static Executable work;
  private static final AtomicReference<Throwable> FAILURE = new AtomicReference<>();

  /** One of Spark's operators, which takes all the memory that the task can get. */
  private static final class Rival extends MemoryConsumer {
    Rival() {
      super(TaskContext.get().taskMemoryManager(), MemoryMode.OFF_HEAP);
      acquireMemory(1L << 40);
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
      return 0;
    }
  }

  @BeforeAll
  static void openSession() {
    session = new TestSession();
    spark = session.spark();
    // The session only supplies inputs and expected values.
    spark.conf().set(Settings.ENABLED.key(), false);
  }

  @AfterAll
  static void closeSession() {
    session.close();
  }

  /** Runs assertions in a task, which shares this JVM, and checks that it gave all memory back. */
  private static void inTask(Executable assertions) throws Throwable {
    work = assertions;
    long task =
        oneTask()
            .map(
                ignored -> {
                  runWork();
                  return TaskContext.get().taskAttemptId();
                })
            .collect()
            .get(0);
    Throwable failure = FAILURE.getAndSet(null);
    if (failure != null) {
      throw failure;
    }
    // A stage that an earlier test's query no longer needed may still be running.
    assertEquals(0, SparkEnv.get().memoryManager().getExecutionMemoryUsageForTask(task));
  }

  private static JavaRDD<Integer> oneTask() {
    return new JavaSparkContext(spark.sparkContext()).parallelize(List.of(0), 1);
  }

  private static void runWork() {
    try {
      work.execute();
    } catch (Throwable thrown) {
      FAILURE.set(thrown);
    }
  }

  private static SQLConf conf(Map<String, String> settings) {
    var conf = new SQLConf();
    settings.forEach(conf::setConfString);
    return conf;
  }

  private static NativePlan reading(String source, List<DataType> types) {
    return Plans.of(Plans.read(source, types), types, new SQLConf());
  }

  private static NativePlan sorting(List<DataType> types, Map<String, String> settings) {
    return Plans.of(Plans.sortedByFirstColumn(Plans.read("batches", types)), types, conf(settings));
  }

  private static Pipeline open(NativePlan plan, Port... ports) {
    return Pipeline.open(plan, 0, List.of(ports), metrics -> {});
  }

  private static InternalRow row(Object... values) {
    return new GenericInternalRow(values);
  }

  private static RowSource longs(LongStream values) {
    return new RowSource(values.mapToObj(PipelineTest::row).iterator(), LONG);
  }

  private static List<InternalRow> collect(Iterator<ColumnarBatch> batches, List<DataType> types) {
    UnsafeProjection toUnsafe = UnsafeProjection.create(types.toArray(DataType[]::new));
    var rows = new ArrayList<InternalRow>();
    batches.forEachRemaining(
        batch -> batch.rowIterator().forEachRemaining(row -> rows.add(toUnsafe.apply(row).copy())));
    return rows;
  }

  private static List<Long> collectLongs(Iterator<ColumnarBatch> batches) {
    return collect(batches, LONG).stream().map(row -> row.getLong(0)).toList();
  }

  private static List<DataType> typesOf(Dataset<Row> table) {
    return Relations.types(Scala.list(table.queryExecution().analyzed().output()));
  }

  private static List<InternalRow> rowsOf(Dataset<Row> table) {
    return List.of(table.queryExecution().executedPlan().executeCollect());
  }

  private static Dataset<Row> everyType() {
    Stream<String> spark4 =
        spark.version().startsWith("3.")
            ? Stream.of()
            : Stream.of("parse_json(concat('[', id, ']'))", "collate(string(id), 'UTF8_LCASE')");
    var index = new AtomicInteger();
    return spark
        .range(1500)
        .selectExpr(
            Stream.concat(ALL_TYPES.stream(), spark4)
                .map(value -> "if(id % 7 = 3, null, " + value + ") c" + index.getAndIncrement())
                .toArray(String[]::new));
  }

  /** Returns a plan that computes a SQL expression over a table's columns. */
  private static NativePlan projecting(Dataset<Row> table, String sql) {
    var project = (Project) table.selectExpr(sql).queryExecution().analyzed();
    Expression bound =
        BindReferences.bindReference(
            (Expression) project.projectList().head(),
            package$.MODULE$.AttributeSeq(project.child().output()),
            false);
    return Plans.projection(bound, typesOf(table), new SQLConf());
  }

  @Test
  void carriesEveryTypeAsRowsBatchesAndBlocks() throws Throwable {
    List<DataType> types = typesOf(everyType());
    List<InternalRow> rows = rowsOf(everyType());
    NativePlan whole = reading("batches", types);
    NativePlan inPieces =
        Plans.of(
            Plans.read("batches", types), types, conf(Map.of(Settings.MAX_BATCH_SIZE.key(), "97")));
    NativePlan writing =
        Plans.of(Plans.written(Plans.read("batches", types)), List.of(), conf(Map.of()));
    inTask(
        () -> {
          var metrics = new ArrayList<long[][]>();
          var source = new RowSource(rows.iterator(), types);
          Pipeline first = Pipeline.open(whole, 0, List.of(source), metrics::add);
          Pipeline copied = open(inPieces, new BatchSource(first, types));
          Pipeline passedOn = open(whole, new BatchSource(copied, types));
          var blocks = new ByteArrayOutputStream();
          ByteSink sink = (partition, bytes) -> Channels.newChannel(blocks).write(bytes);
          open(writing, new BatchSource(passedOn, types), sink).run();

          Pipeline last = open(reading("blocks", types), ByteSource.of(blocks.toByteArray()));
          assertEquals(rows, collect(last, types));
          assertEquals(1, metrics.size());
          assertEquals(rows.size(), metrics.get(0)[0][0]);
        });
  }

  @Test
  void readsSparksVectorsAndBatchesOfNoColumns() throws Throwable {
    var vector = new OnHeapColumnVector(10_000, DataTypes.LongType);
    LongStream.range(0, 10_000).forEach(vector::appendLong);
    var batch = new ColumnarBatch(new ColumnVector[] {vector}, 10_000);
    inTask(
        () -> {
          assertEquals(
              LongStream.range(0, 10_000).boxed().toList(),
              collectLongs(
                  open(
                      reading("batches", LONG), new BatchSource(List.of(batch).iterator(), LONG))));
          var empty = new RowSource(List.of(row(), row()).iterator(), List.of());
          assertEquals(2, open(reading("batches", List.of()), empty).next().numRows());
        });
  }

  @Test
  void evaluatesCatalystOnEveryType() throws Throwable {
    Dataset<Row> table = everyType();
    String sql =
        "transform(array(struct(*)), x -> struct(x, transform(c19, y -> y is null or rand() > 1)))";
    NativePlan plan = projecting(table, sql);
    List<InternalRow> expected = rowsOf(table.selectExpr(sql));
    var source = new RowSource(rowsOf(table).iterator(), typesOf(table));
    inTask(() -> assertEquals(expected, collect(open(plan, source), plan.outputTypes())));
  }

  @Test
  void evaluatesLargeResultsInPartsAndFailsAtTheRowThatThrew() throws Throwable {
    NativePlan plan =
        projecting(
            spark.range(1).toDF(),
            "transform(array(id), x -> if(x = 9, raise_error('nine'), repeat(string(x),"
                + " 1000000)))");
    inTask(
        () -> {
          Pipeline pipeline = open(plan, longs(LongStream.range(0, 12)));
          var digits = new StringBuilder();
          var thrown =
              assertThrows(
                  RuntimeException.class,
                  () ->
                      pipeline.forEachRemaining(
                          batch -> {
                            for (int i = 0; i < batch.numRows(); i++) {
                              UTF8String text = batch.column(0).getArray(i).getUTF8String(0);
                              digits.append(text.substring(999_999, 1_000_001));
                            }
                          }));
          assertEquals("012345678", digits.toString());
          assertTrue(thrown.getMessage().contains("nine"), thrown::toString);
        });
  }

  @Test
  void rethrowsTheSameExceptionAfterTheRowsBeforeIt() throws Throwable {
    var broken = new IllegalStateException();
    LongStream values =
        LongStream.range(0, 9)
            .peek(
                value -> {
                  if (value == 5) {
                    throw broken;
                  }
                });
    inTask(
        () -> {
          Pipeline pipeline = open(reading("batches", LONG), longs(values));
          ColumnarBatch batch = pipeline.next();
          assertEquals(5, batch.numRows());
          assertSame(broken, assertThrows(IllegalStateException.class, pipeline::hasNext));
          assertThrows(IndexOutOfBoundsException.class, () -> batch.column(0).getLong(0));
          assertThrows(TaskKilledException.class, pipeline::hasNext);
        });
  }

  @Test
  void letsTheSourceExplainACorruptBlock() throws Throwable {
    var fetchFailure = new IOException();
    var closings = new AtomicInteger();
    var source =
        new ByteSource() {
          @Override
          public int read(ByteBuffer into) {
            into.put(Engine.utf8("these bytes are not a block"));
            return into.position();
          }

          @Override
          public void corrupted(IOException cause) throws IOException {
            throw fetchFailure;
          }

          @Override
          public void close() {
            closings.incrementAndGet();
          }
        };
    inTask(
        () ->
            assertSame(
                fetchFailure,
                assertThrows(IOException.class, open(reading("blocks", LONG), source)::run)));
    assertEquals(1, closings.get());
  }

  @Test
  void failsTheTaskOnAPanicOrABadPlan() throws Throwable {
    NativePlan panicking =
        Plans.of(Relations.emit(Plans.read("batches", LONG), List.of(7)), LONG, new SQLConf());
    var garbage = new NativePlan(new byte[] {-1}, List.of(), LONG, new SQLConf());
    inTask(
        () -> {
          var panic = assertThrows(EngineException.class, () -> open(panicking));
          assertTrue(panic.getMessage().contains("goroutine"), panic::toString);
          var unreadable = assertThrows(EngineException.class, () -> open(garbage));
          assertTrue(unreadable.getMessage().contains("Substrait"), unreadable::toString);
        });
  }

  @Test
  void overflowsAsSparksAddDoes() {
    Map.of(
            "int64", "9223372036854775807 + 1",
            "year_month", "interval '178956970-7' year to month + interval '1' month",
            "day_time", "interval '106751991' day + interval '1' day")
        .forEach(
            (type, sum) -> {
              var expected =
                  assertThrows(ArithmeticException.class, spark.sql("select " + sum)::collect);
              Throwable actual = Faults.toThrowable("SUM_OVERFLOW", type, "", null);
              assertEquals(expected.getClass(), actual.getClass());
              assertEquals(
                  ((SparkThrowable) expected).getMessageParameters(),
                  ((SparkThrowable) actual).getMessageParameters());
            });
  }

  @Test
  void spillsWhenSparkWantsMemory() throws Throwable {
    int count = 2_000_000;
    inTask(
        () -> {
          TaskContext context = TaskContext.get();
          LongStream descending =
              LongStream.range(0, count)
                  .map(i -> count - 1 - i)
                  .peek(
                      value -> {
                        if (value == count / 4) {
                          assertEquals(0, context.taskMetrics().diskBytesSpilled());
                          Rival rival = new Rival();
                          rival.freeMemory(rival.getUsed());
                          assertTrue(context.taskMetrics().diskBytesSpilled() > 0);
                        }
                      });
          Pipeline pipeline = open(sorting(LONG, Map.of()), longs(descending));
          long expected = 0;
          while (pipeline.hasNext()) {
            ColumnarBatch batch = pipeline.next();
            for (int i = 0; i < batch.numRows(); i++) {
              assertEquals(expected++, batch.column(0).getLong(i));
            }
          }
          assertEquals(count, expected);
          assertTrue(context.taskMetrics().memoryBytesSpilled() > 0);
        });
    var files = Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles());
    assertFalse(files.stream().anyMatch(file -> file.getName().startsWith("temp_local")));
  }

  @Test
  void leavesSparkAPageWhenItCannotSpill() throws Throwable {
    inTask(
        () -> {
          var manager = TaskContext.get().taskMemoryManager();
          var budget = new ExecutionBudget(manager, bytes -> 0, () -> 0, () -> {});
          long granted = budget.reserve(1L << 40);
          Rival rival = new Rival();
          assertTrue(rival.getUsed() >= manager.pageSizeBytes());
          rival.freeMemory(rival.getUsed());
          budget.release(granted);
        });
  }

  @Test
  void encryptsSpillFiles(@TempDir Path directory) throws IOException {
    SparkEnv env = SparkEnv.get();
    var encryption =
        new SerializerManager(env.serializer(), env.conf(), Option.apply(new byte[16]));
    Path path = directory.resolve("spill");
    String secret = "secret".repeat(5000);
    try (var file = new SpillFile(path.toFile(), encryption, TaskMetrics.empty())) {
      file.write(ByteBuffer.wrap(Engine.utf8(secret)));
      ByteBuffer read = ByteBuffer.allocateDirect(secret.length());
      try (ByteSource source = file.open()) {
        while (read.hasRemaining()) {
          assertTrue(source.read(read) > 0);
        }
      }
      assertEquals(ByteBuffer.wrap(Engine.utf8(secret)), read.flip());
      assertFalse(Files.readString(path, StandardCharsets.ISO_8859_1).contains("secret"));
    }
    assertFalse(Files.exists(path));
  }

  @Test
  @Timeout(60)
  void chargesABroadcastTableToStorageUntilItIsIdle() throws InterruptedException {
    try (var offloading = new TestSession()) {
      offloading.table("t", offloading.spark().range(1000));
      Dataset<Row> join =
          offloading.sql("SELECT /*+ BROADCAST(a) */ * FROM t a JOIN t b USING (id)");
      assertTrue(
          join.queryExecution()
              .toRdd()
              .toJavaRDD()
              .map(row -> tableBytes() > 0)
              .reduce(Boolean::logicalAnd));
    }
    while (tableBytes() > 0) {
      Thread.sleep(50);
    }
  }

  private static long tableBytes() {
    return SparkEnv.get().memoryManager().offHeapStorageMemoryUsed();
  }

  @Test
  void runsOutOfMemoryWithSparksError() throws Throwable {
    List<DataType> binary = List.of(DataTypes.BinaryType);
    var huge = new RowSource(List.of(row((Object) new byte[32 << 20])).iterator(), binary);
    inTask(
        () -> {
          Rival rival = new Rival();
          // JUnit does not let a test expect an OutOfMemoryError.
          try {
            open(reading("batches", binary), huge).run();
            throw new AssertionError("The row fitted");
          } catch (SparkOutOfMemoryError expected) {
            String detail = expected.getCause().getMessage();
            assertTrue(detail.matches("Native .+ more bytes.+spark.memory.offHeap.size.+"), detail);
          }
          rival.freeMemory(rival.getUsed());
        });
  }

  @Test
  @Timeout(60)
  void stopsWhenItsJobIsCancelled() throws Exception {
    NativePlan plan = sorting(LONG, Map.of(Settings.SPILL_THRESHOLD.key(), "8m"));
    var started = new CountDownLatch(1);
    var outcome = new CompletableFuture<Throwable>();
    RowSource endless = longs(LongStream.iterate(0, i -> i + 1).peek(i -> started.countDown()));
    work = () -> outcome.complete(assertThrows(Throwable.class, open(plan, endless)::run));
    var job = oneTask().foreachAsync(ignored -> runWork());
    started.await();
    job.cancel(true);
    assertEquals(TaskKilledException.class, outcome.get().getClass());
  }

  @Test
  @Timeout(60)
  void anotherThreadCanCloseItWhileItRuns() throws Throwable {
    NativePlan plan = sorting(LONG, Map.of(Settings.SPILL_THRESHOLD.key(), "8m"));
    var started = new CompletableFuture<Boolean>();
    RowSource endless = longs(LongStream.iterate(0, i -> i + 1).peek(i -> started.complete(true)));
    inTask(
        () -> {
          Pipeline pipeline = open(plan, endless);
          CompletableFuture<Void> closed = started.thenRunAsync(pipeline::close);
          assertThrows(TaskKilledException.class, pipeline::hasNext);
          closed.get();
          // The rows so far must not pass for all of them.
          assertThrows(TaskKilledException.class, pipeline::hasNext);
        });
  }

  @Test
  void closesWithItsTaskAndDumpsItself(@TempDir Path dumps) throws Throwable {
    NativePlan plan = sorting(LONG, Map.of(Settings.SAVE_DIRECTORY.key(), dumps.toString()));
    var metrics = new ArrayList<long[][]>();
    inTask(
        () -> {
          Pipeline.open(plan, 0, List.of(longs(LongStream.range(0, 9999))), metrics::add).next();
          assertTrue(metrics.isEmpty());
        });
    assertEquals(1, metrics.size());
    try (Stream<Path> files = Files.walk(dumps)) {
      assertEquals(
          List.of("plan.substrait", "port-0.batches", "settings.json"),
          files
              .filter(Files::isRegularFile)
              .map(f -> f.getFileName().toString())
              .sorted()
              .toList());
    }
  }

  @Test
  void loadsOneLibraryForTwoClassLoaders() throws Exception {
    NativeLibrary.load();
    URL classes = NativeLibrary.class.getProtectionDomain().getCodeSource().getLocation();
    try (var loader = new URLClassLoader(new URL[] {classes}, null)) {
      loader.loadClass(NativeLibrary.class.getName()).getMethod("load").invoke(null);
      var releaseIdle =
          loader.loadClass(Engine.class.getName()).getDeclaredMethod("releaseIdle", long.class);
      releaseIdle.setAccessible(true);
      assertEquals(0L, releaseIdle.invoke(null, 0L));
    }
    try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
      assertEquals(1, mappings.filter(line -> line.matches(".* r-xp .*libgluten-go.*")).count());
    }
  }
}
