package io.glutengo.plan;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** The accumulators that take one node's counters at the end of each task. */
public record NodeMetrics(Map<Metric, SQLMetric> accumulators) implements Serializable {

  public static NodeMetrics create(SparkContext context, Set<Metric> metrics) {
    var accumulators = new EnumMap<Metric, SQLMetric>(Metric.class);
    metrics.forEach(metric -> accumulators.put(metric, metric.create(context)));
    return new NodeMetrics(accumulators);
  }

  public SQLMetric get(Metric metric) {
    return accumulators.get(metric);
  }

  /** Returns the same accumulators, but for one. */
  public NodeMetrics without(Metric metric) {
    var others = new HashMap<>(accumulators);
    others.remove(metric);
    return new NodeMetrics(others);
  }

  /** Returns the entries for {@code SparkPlan.metrics}, in a map that the caller may add to. */
  public Map<String, SQLMetric> byKey() {
    var byKey = new HashMap<String, SQLMetric>();
    accumulators.forEach((metric, accumulator) -> byKey.put(metric.key(), accumulator));
    return byKey;
  }

  void add(long[] counters) {
    accumulators.forEach(
        (metric, accumulator) -> {
          // An untouched accumulator stays out of the UI.
          if (metric.in(counters) != 0) {
            accumulator.add(metric.in(counters));
          }
        });
  }
}
