package io.glutengo.plan;

import io.glutengo.runtime.ByteSink;
import io.glutengo.runtime.NativePlan;
import io.glutengo.runtime.Pipeline;
import io.glutengo.runtime.Port;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** One partition of a fragment, on its executor. Nothing is opened until it is run, once. */
public final class FragmentTask {
  private final NativePlan plan;
  private final int partition;
  private final Supplier<List<Port>> inputs;
  private final List<NodeMetrics> metrics;

  /** What each task does. It travels to the executors, so it must not capture a plan node. */
  @FunctionalInterface
  public interface Body<T> extends Serializable {
    Iterator<T> run(FragmentTask task);
  }

  FragmentTask(
      NativePlan plan, int partition, Supplier<List<Port>> inputs, List<NodeMetrics> metrics) {
    this.plan = plan;
    this.partition = partition;
    this.inputs = inputs;
    this.metrics = metrics;
  }

  public int partition() {
    return partition;
  }

  /** Runs a fragment that ends in an exchange, with the sink at {@link Fragment#sinkPort}. */
  public void writeTo(ByteSink sink) {
    var ports = new ArrayList<>(inputs.get());
    ports.add(sink);
    Pipeline.open(plan, partition, ports, this::report).run();
  }

  Pipeline open() {
    return Pipeline.open(plan, partition, inputs.get(), this::report);
  }

  private void report(long[][] counters) {
    for (int node = 0; node < Math.min(counters.length, metrics.size()); node++) {
      metrics.get(node).add(counters[node]);
    }
  }
}
