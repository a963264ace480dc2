package io.glutengo.shuffle;

import io.glutengo.plan.Lazy;
import io.glutengo.plan.Metric;
import io.glutengo.plan.NodeMetrics;
import io.glutengo.plan.Scala;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.concurrent.Future;
import scala.math.BigInt;

/** A shuffle that the engine writes and reads. It takes the arguments of ShuffleExchangeExec. */
public final class ColumnarExchange extends SparkLineExchange {
  private static final long serialVersionUID = 1L;

  private record Meters(
      NodeMetrics engine,
      scala.collection.immutable.Map<String, SQLMetric> read,
      scala.collection.immutable.Map<String, SQLMetric> write,
      SQLMetric partitions) {}

  private final Partitioning partitioning;
  private final ShuffleOrigin origin;
  private final Option<Object> advisorySize;

  private final Lazy<Meters> meters = new Lazy<>();
  private final Lazy<scala.collection.immutable.Map<String, SQLMetric>> metrics = new Lazy<>();
  private final Lazy<ShuffleDependency<Object, InternalRow, InternalRow>> dependency = new Lazy<>();
  private final Lazy<Future<MapOutputStatistics>> statistics = new Lazy<>();

  public ColumnarExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisorySize) {
    super(partitioning, child, origin, advisorySize);
    this.partitioning = partitioning;
    this.origin = origin;
    this.advisorySize = advisorySize;
  }

  @Override
  public Partitioning outputPartitioning() {
    return partitioning;
  }

  @Override
  public ShuffleOrigin shuffleOrigin() {
    return origin;
  }

  @Override
  public Option<Object> advisoryPartitionSize() {
    return advisorySize;
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  private Meters meters() {
    return meters.get(
        () -> {
          SparkContext context = sparkContext();
          Set<Metric> reported = Metric.spillingOver(MapStage.keys(partitioning));
          return new Meters(
              NodeMetrics.create(context, Metric.with(reported, Metric.ROW_BYTES)),
              SQLShuffleReadMetricsReporter.createShuffleReadMetrics(context),
              SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(context),
              SQLMetrics.createMetric(context, "number of partitions"));
        });
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return metrics.get(this::allMetrics);
  }

  private scala.collection.immutable.Map<String, SQLMetric> allMetrics() {
    Map<String, SQLMetric> all = meters().engine.byKey();
    all.putAll(Scala.map(meters().read));
    all.putAll(Scala.map(meters().write));
    all.put("numPartitions", meters().partitions);
    return Scala.map(all);
  }

  private ShuffleDependency<Object, InternalRow, InternalRow> dependency() {
    return dependency.get(
        () -> {
          var writer = new BlockWriteProcessor(meters().write);
          var made = new MapStage(this).dependency(meters().engine, writer);
          meters().partitions.set(made.partitioner().numPartitions());
          SQLMetrics.postDriverMetricUpdates(
              sparkContext(),
              sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
              Scala.seqOf(meters().partitions));
          return made;
        });
  }

  @Override
  public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
    return statistics.get(
        () ->
            numMappers() == 0
                ? scala.concurrent.Future$.MODULE$.successful(null)
                : sparkContext().submitMapStage(dependency()));
  }

  @Override
  public int numMappers() {
    return dependency().rdd().getNumPartitions();
  }

  @Override
  public int numPartitions() {
    return dependency().partitioner().numPartitions();
  }

  /** Overrides Spark 4's method. */
  @SuppressWarnings("MissingOverride")
  public int shuffleId() {
    return dependency().shuffleId();
  }

  @Override
  public Statistics runtimeStatistics() {
    long bytes = meters().engine.get(Metric.ROW_BYTES).value();
    long rows =
        meters().write.apply(SQLShuffleWriteMetricsReporter.SHUFFLE_RECORDS_WRITTEN()).value();
    return new Statistics(
        BigInt.apply(Math.max(bytes, 0)),
        Option.apply(BigInt.apply(rows)),
        AttributeMap$.MODULE$.empty(),
        false);
  }

  @Override
  public RDD<ColumnarBatch> getShuffleRDD(ShufflePartitionSpec[] specs) {
    return new ShuffledBlockRDD(this, dependency(), meters().read, specs);
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    var specs = new ShufflePartitionSpec[numPartitions()];
    Arrays.setAll(specs, i -> new CoalescedPartitionSpec(i, i + 1, Option.empty()));
    return getShuffleRDD(specs);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new ColumnarToRowExec(this).doExecute();
  }
}
