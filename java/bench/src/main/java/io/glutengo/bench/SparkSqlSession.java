package io.glutengo.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructType;

/** Spark, plain or with a plugin. */
final class SparkSqlSession implements Session {
  private final Engine engine;
  private final SparkSession spark;
  private PySpark python;

  SparkSqlSession(Job job) {
    engine = job.engine();
    SparkSession.Builder builder = SparkSession.builder().appName(engine.id);
    job.settings().forEach(builder::config);
    spark = builder.getOrCreate();
    job.tables()
        .forEach(
            (name, files) -> spark.read().parquet(files.toString()).createOrReplaceTempView(name));
  }

  @Override
  public Execution execute(Query query) throws ReflectiveOperationException, IOException {
    try {
      return query.withSortKeys() ? executeWithSortKeys(query) : time(query);
    } finally {
      query.cachedTables().forEach(spark.catalog()::uncacheTable);
    }
  }

  private Execution executeWithSortKeys(Query query) {
    long start = System.nanoTime();
    LogicalPlan analyzed = spark.sql(query.sql()).queryExecution().analyzed();
    SparkPlan plan =
        spark
            .sessionState()
            .executePlan(Plans.withSortKeys(analyzed), CommandExecutionMode.ALL())
            .executedPlan();
    Answer answer =
        answer(
            plan.schema(),
            IntStream.range(analyzed.output().size(), plan.output().size()).boxed().toList(),
            List.of(plan.executeCollectPublic()));
    return new Execution(
        (System.nanoTime() - start) / 1e9, answer, Plans.describe(plan), List.of());
  }

  private Execution time(Query query) throws ReflectiveOperationException, IOException {
    boolean inPython = query.name().endsWith(PySpark.SUFFIX);
    if (inPython && python == null) {
      python = new PySpark(spark);
    }
    long start = System.nanoTime();
    query.cachedTables().forEach(table -> spark.sql("CACHE TABLE " + table));
    return collect(inPython ? python.build(query) : spark.sql(query.sql()), start);
  }

  SparkSession spark() {
    return spark;
  }

  /** Runs a query whose clock started at the given {@link System#nanoTime}. */
  Execution collect(Dataset<Row> result, long start) throws ReflectiveOperationException {
    List<Row> rows = result.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;

    Answer answer =
        answer(result.schema(), Plans.sortColumns(result.queryExecution().analyzed()), rows);
    SparkPlan plan = result.queryExecution().executedPlan();
    return new Execution(seconds, answer, Plans.describe(plan), planFaults(plan));
  }

  private List<String> planFaults(SparkPlan plan) throws ReflectiveOperationException {
    return switch (engine) {
      case SPARK, DUCKDB -> List.of();
      // Comet turns itself off with only a warning when it dislikes a setting.
      case COMET_DEFAULT, COMET_HASH_JOIN ->
          Plans.anyNodeNamed(plan, "Comet") ? List.of() : List.of("no Comet node in the plan");
      case GLUTEN_GO -> {
        Object violations =
            Class.forName("io.glutengo.report.NativeCoverage")
                .getMethod("violations", SparkPlan.class)
                .invoke(null, plan);
        yield ((List<?>) violations).stream().map(v -> "not wholly native: " + v).toList();
      }
    };
  }

  private static Answer answer(StructType schema, List<Integer> sortColumns, List<Row> rows) {
    return new Answer(
        Arrays.stream(schema.fields()).map(field -> column(field.dataType())).toList(),
        sortColumns,
        rows.stream().map(SparkSqlSession::cells).toList());
  }

  private static Answer.Column column(DataType type) {
    return new Answer.Column(
        type instanceof DoubleType || type instanceof FloatType,
        type instanceof DecimalType decimal ? decimal.scale() : 0);
  }

  private static List<String> cells(Row row) {
    return IntStream.range(0, row.size()).mapToObj(i -> Answer.cell(row.get(i))).toList();
  }

  @Override
  public void close() {
    if (python != null) {
      python.close();
    }
    spark.stop();
  }
}
