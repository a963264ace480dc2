package io.glutengo.shuffle;

import io.glutengo.plan.BlockRDD;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.ByteSource;
import io.glutengo.shuffle.ShuffleSource.Range;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedMapperPartitionSpec;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialMapperPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.ShuffledRowRDDPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import scala.collection.immutable.Map;

/** The reduce side of a columnar exchange. */
final class ShuffledBlockRDD extends BlockRDD {
  private static final long serialVersionUID = 1L;

  private final int shuffleId;
  private final Map<String, SQLMetric> metrics;

  /** Spark's RDD over the same shuffle, which gives partitions and locality, and is never run. */
  private final transient ShuffledRowRDD layout;

  ShuffledBlockRDD(
      SparkPlan exchange,
      ShuffleDependency<Object, InternalRow, InternalRow> dependency,
      Map<String, SQLMetric> metrics,
      ShufflePartitionSpec[] specs) {
    super(exchange, List.of(dependency));
    this.shuffleId = dependency.shuffleId();
    this.metrics = metrics;
    this.layout = new ShuffledRowRDD(dependency, metrics, specs);
  }

  @Override
  public Partition[] getPartitions() {
    return layout.getPartitions();
  }

  @Override
  public scala.collection.immutable.List<String> getPreferredLocations(Partition partition) {
    return Scala.seq(layout.getPreferredLocations(partition));
  }

  @Override
  public ByteSource blocks(Partition partition, TaskContext context) {
    var taskMetrics = context.taskMetrics().createTempShuffleReadMetrics();
    return new ShuffleSource(
        shuffleId,
        range(((ShuffledRowRDDPartition) partition).spec()),
        context,
        new SQLShuffleReadMetricsReporter(taskMetrics, metrics));
  }

  private static Range range(ShufflePartitionSpec spec) {
    if (spec instanceof CoalescedPartitionSpec s) {
      return new Range(0, Integer.MAX_VALUE, s.startReducerIndex(), s.endReducerIndex());
    }
    if (spec instanceof PartialReducerPartitionSpec s) {
      return new Range(s.startMapIndex(), s.endMapIndex(), s.reducerIndex(), s.reducerIndex() + 1);
    }
    if (spec instanceof PartialMapperPartitionSpec s) {
      return new Range(s.mapIndex(), s.mapIndex() + 1, s.startReducerIndex(), s.endReducerIndex());
    }
    var s = (CoalescedMapperPartitionSpec) spec;
    return new Range(s.startMapIndex(), s.endMapIndex(), 0, s.numReducers());
  }
}
