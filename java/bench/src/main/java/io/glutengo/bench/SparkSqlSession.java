package io.glutengo.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** Spark, plain or with a plugin. */
final class SparkSqlSession implements Session {
  private final Engine engine;
  private final SparkSession spark;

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
  public Execution execute(String sql) throws ReflectiveOperationException {
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(sql);
    List<Row> rows = query.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;

    Answer answer =
        new Answer(
            Arrays.stream(query.schema().fields()).map(field -> column(field.dataType())).toList(),
            Plans.sortColumns(query.queryExecution().analyzed()),
            rows.stream().map(SparkSqlSession::cells).toList());
    SparkPlan plan = query.queryExecution().executedPlan();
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
    spark.stop();
  }
}
