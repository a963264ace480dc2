package io.glutengo.shuffle;

import io.glutengo.plan.FragmentTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import scala.Product2;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/** The body of a map task. Its one input record holds the fragment, which writes the output. */
final class BlockWriteProcessor extends ShuffleWriteProcessor {
  private static final long serialVersionUID = 1L;

  private final Map<String, SQLMetric> metrics;

  BlockWriteProcessor(Map<String, SQLMetric> metrics) {
    this.metrics = metrics;
  }

  /** Overrides Spark 3's method. */
  @SuppressWarnings("MissingOverride")
  public MapStatus write(
      RDD<?> rdd,
      ShuffleDependency<?, ?, ?> dependency,
      long mapId,
      TaskContext context,
      Partition partition) {
    return writeOutput(rdd.iterator(partition, context), dependency, mapId, context);
  }

  /** Overrides Spark 4's method. */
  @SuppressWarnings("MissingOverride")
  public MapStatus write(
      Iterator<Object> records,
      ShuffleDependency<?, ?, ?> dependency,
      long mapId,
      int mapIndex,
      TaskContext context) {
    return writeOutput(records, dependency, mapId, context);
  }

  private MapStatus writeOutput(
      Iterator<?> records, ShuffleDependency<?, ?, ?> dependency, long mapId, TaskContext context) {
    var reporter =
        new SQLShuffleWriteMetricsReporter(context.taskMetrics().shuffleWriteMetrics(), metrics);
    // Asking for a writer is what makes the manager remove this map's files with the shuffle.
    var handle = new BaseShuffleHandle<>(dependency.shuffleId(), dependency);
    SparkEnv.get().shuffleManager().getWriter(handle, mapId, context, reporter);

    var fragment = (FragmentTask) ((Product2<?, ?>) records.next())._2();
    int partitions = dependency.partitioner().numPartitions();
    try (var output = new MapOutputFile(dependency.shuffleId(), mapId, partitions, reporter)) {
      fragment.writeTo(output.sink());
      return output.commit();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the shuffle output of map " + mapId, e);
    }
  }
}
