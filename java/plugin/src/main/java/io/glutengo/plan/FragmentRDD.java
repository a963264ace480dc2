package io.glutengo.plan;

import io.glutengo.runtime.ByteSource;
import io.glutengo.runtime.NativePlan;
import io.glutengo.runtime.Port;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;

/** Runs a fragment on each partition of its inputs. */
final class FragmentRDD<T> extends ZippedRDD<T> {
  private static final long serialVersionUID = 1L;

  private final NativePlan plan;
  private final int portCount;
  private final List<NodeMetrics> metrics;
  private final FragmentTask.Body<T> body;

  FragmentRDD(
      SparkContext context,
      NativePlan plan,
      List<Input> inputs,
      int portCount,
      List<NodeMetrics> metrics,
      Class<? super T> type,
      FragmentTask.Body<T> body) {
    super(context, inputs, type);
    this.plan = plan;
    this.portCount = portCount;
    this.metrics = List.copyOf(metrics);
    this.body = body;
  }

  @Override
  public scala.collection.Iterator<T> compute(Partition partition, TaskContext context) {
    var task = new FragmentTask(plan, partition.index(), () -> ports(partition, context), metrics);
    return Scala.iterator(body.run(task));
  }

  /** The ports of the branches that other tasks run are empty. */
  private List<Port> ports(Partition partition, TaskContext context) {
    var ports = new ArrayList<Port>(Collections.nCopies(portCount, ByteSource.of()));
    open(partition, context).forEach(opened -> ports.set(opened.number(), opened.port()));
    return ports;
  }
}
