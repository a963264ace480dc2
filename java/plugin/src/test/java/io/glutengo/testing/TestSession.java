package io.glutengo.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A fresh session, database and scratch directory, on the one SparkContext that all tests share.
 */
public final class TestSession implements AutoCloseable {
  public static final Map<String, String> PLUGIN_OFF = Map.of("spark.gluten.enabled", "false");

  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static final SparkSession ROOT = start();

  private final SparkSession spark = ROOT.newSession();
  private final String database = "test" + DATABASES.incrementAndGet();
  private final Path directory = temporaryDirectory();

  public TestSession() {
    SparkSession.setActiveSession(spark);
    setUp("CREATE DATABASE %s LOCATION '${DIR}/warehouse'".formatted(database));
    spark.catalog().setCurrentDatabase(database);
  }

  private static SparkSession start() {
    Path warehouse = temporaryDirectory();
    warehouse.toFile().deleteOnExit();
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.plugins", "io.glutengo.GlutenGoPlugin")
        .config("spark.memory.offHeap.enabled", true)
        .config("spark.memory.offHeap.size", "1g")
        .config("spark.unsafe.exceptionOnMemoryLeak", true)
        .config("spark.sql.warehouse.dir", warehouse.toString())
        .config("spark.sql.ansi.enabled", true)
        .config("spark.sql.session.timeZone", "America/Los_Angeles")
        // Tests feed the engine from rows, however little that gains.
        .config("spark.gluten.go.fallbackOnCost", false)
        // The rest only makes small queries cheap.
        .config("spark.sql.shuffle.partitions", 3)
        .config("spark.buffer.pageSize", "1m")
        .config("spark.ui.enabled", false)
        .config("spark.ui.showConsoleProgress", false)
        .config("spark.sql.ui.explainMode", "simple")
        .config("spark.sql.ui.retainedExecutions", 10)
        .config("spark.sql.codegen.cache.maxEntries", 1000)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.broadcast.compress", false)
        .getOrCreate();
  }

  private static Path temporaryDirectory() {
    try {
      return Files.createTempDirectory("gluten-go-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public SparkSession spark() {
    return spark;
  }

  /** Returns the directory that statements know as <code>${DIR}</code>. */
  public Path directory() {
    return directory;
  }

  /** Runs a statement on plain Spark. */
  public void setUp(String statement) {
    with(spark, PLUGIN_OFF, () -> sql(statement));
  }

  public Dataset<Row> sql(String statement) {
    return spark.sql(statement.replace("${DIR}", directory.toString()));
  }

  /** Gives SQL a function of one argument that stands for any Catalyst expression. */
  public void define(String name, UnaryOperator<Expression> build) {
    spark
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(name, arguments -> build.apply(arguments.head()), "scala_udf");
  }

  /** Resolves a query. Spark runs a statement that turns out to be a command. */
  public LogicalPlan analyze(String query) {
    return with(spark, PLUGIN_OFF, () -> sql(query).queryExecution().analyzed());
  }

  /** Saves rows as a Parquet table, out of the reach of constant folding, and returns the table. */
  public Dataset<Row> table(String name, Dataset<?> rows) {
    return with(
        spark,
        PLUGIN_OFF,
        () -> {
          rows.write().saveAsTable(name);
          return spark.table(name);
        });
  }

  /** Does some work under other settings. */
  public static <T> T with(SparkSession spark, Map<String, String> settings, Supplier<T> work) {
    SQLConf conf = spark.sessionState().conf();
    var before = new HashMap<String, String>();
    settings.keySet().stream()
        .filter(conf::contains)
        .forEach(key -> before.put(key, conf.getConfString(key)));
    try {
      settings.forEach(conf::setConfString);
      return work.get();
    } finally {
      settings.keySet().forEach(conf::unsetConf);
      before.forEach(conf::setConfString);
    }
  }

  @Override
  public void close() {
    spark.catalog().clearCache();
    spark.catalog().setCurrentDatabase("default");
    setUp("DROP DATABASE %s CASCADE".formatted(database));
    SparkSession.clearActiveSession();
    FileUtils.deleteQuietly(directory.toFile());
  }
}
