package io.glutengo.plan;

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

/** The zipped partitions of some inputs of a fragment, or one partition if none has any. */
abstract class ZippedRDD<T> extends RDD<T> {
  private static final long serialVersionUID = 1L;

  record OpenPort(int number, Port port) {}

  /** Opens the ports of a partition. */
  @FunctionalInterface
  interface Opener extends Serializable {
    List<OpenPort> open(Partition partition, TaskContext context);
  }

  /** Some ports, with the RDD whose partitions they read, or null. */
  record Input(RDD<?> rdd, Opener opener) implements Serializable {
    static Input of(int number, RDD<?> rdd, PortFactory factory) {
      return new Input(
          rdd,
          (partition, context) -> List.of(new OpenPort(number, factory.open(partition, context))));
    }

    static Input of(RDD<List<OpenPort>> ports) {
      return new Input(ports, (partition, context) -> ports.iterator(partition, context).next());
    }
  }

  private final List<Input> inputs;

  ZippedRDD(SparkContext context, List<Input> inputs, Class<? super T> type) {
    super(context, Scala.seq(dependenciesOn(inputs)), Scala.classTag(type));
    this.inputs = List.copyOf(inputs);
  }

  private static List<Dependency<?>> dependenciesOn(List<Input> inputs) {
    return inputs.stream()
        .filter(input -> input.rdd != null)
        .<Dependency<?>>map(input -> new OneToOneDependency<>(input.rdd))
        .toList();
  }

  @Override
  public final Partition[] getPartitions() {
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

  final List<OpenPort> open(Partition partition, TaskContext context) {
    var ports = new ArrayList<OpenPort>();
    for (int i = 0; i < inputs.size(); i++) {
      Partition parent = ((Zipped) partition).parents[i];
      ports.addAll(inputs.get(i).opener.open(parent == null ? partition : parent, context));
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
