package io.glutengo.plan;

import io.glutengo.runtime.NativePlan;
import io.glutengo.runtime.Port;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/** Runs a fragment on the zipped partitions of its inputs, or once if none has partitions. */
final class FragmentRDD<T> extends RDD<T> {
  private static final long serialVersionUID = 1L;

  /** A port, with the RDD whose partitions it reads, or null. */
  record Input(RDD<?> rdd, PortFactory factory) implements Serializable {}

  private final NativePlan plan;
  private final List<Input> inputs;
  private final List<NodeMetrics> metrics;
  private final FragmentTask.Body<T> body;

  FragmentRDD(
      SparkContext context,
      NativePlan plan,
      List<Input> inputs,
      List<NodeMetrics> metrics,
      Class<? super T> type,
      FragmentTask.Body<T> body) {
    super(context, Scala.seq(dependenciesOn(inputs)), Scala.classTag(type));
    this.plan = plan;
    this.inputs = List.copyOf(inputs);
    this.metrics = List.copyOf(metrics);
    this.body = body;
  }

  private static List<Dependency<?>> dependenciesOn(List<Input> inputs) {
    return inputs.stream()
        .filter(input -> input.rdd != null)
        .<Dependency<?>>map(input -> new OneToOneDependency<>(input.rdd))
        .toList();
  }

  @Override
  public Partition[] getPartitions() {
    List<Integer> counts =
        inputs.stream()
            .filter(input -> input.rdd != null)
            .map(input -> input.rdd.getNumPartitions())
            .distinct()
            .toList();
    if (counts.size() > 1) {
      throw new IllegalArgumentException(
          "Can't zip RDDs with unequal numbers of partitions: " + counts);
    }
    var partitions = new Partition[counts.isEmpty() ? 1 : counts.get(0)];
    Arrays.setAll(
        partitions,
        index ->
            new Zipped(
                index,
                inputs.stream()
                    .map(input -> input.rdd == null ? null : input.rdd.partitions()[index])
                    .toArray(Partition[]::new)));
    return partitions;
  }

  @Override
  public scala.collection.Iterator<T> compute(Partition partition, TaskContext context) {
    var zipped = (Zipped) partition;
    var task = new FragmentTask(plan, zipped.index, () -> open(zipped, context), metrics);
    return Scala.iterator(body.run(task));
  }

  private List<Port> open(Zipped partition, TaskContext context) {
    var ports = new ArrayList<Port>();
    for (int i = 0; i < inputs.size(); i++) {
      Partition parent = partition.parents[i];
      ports.add(inputs.get(i).factory.open(parent == null ? partition : parent, context));
    }
    return ports;
  }

  private static final class Zipped implements Partition {
    private static final long serialVersionUID = 1L;

    private final int index;
    private final Partition[] parents;

    Zipped(int index, Partition[] parents) {
      this.index = index;
      this.parents = parents;
    }

    @Override
    public int index() {
      return index;
    }
  }
}
