package io.glutengo.plan;

import io.glutengo.substrait.Capabilities;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The engine's counters of a node, as SQL metrics. */
public enum Metric {
  OUTPUT_ROWS("outputRows", "numOutputRows", "number of output rows"),
  TIME("nanos", "nativeTime", "time"),
  PEAK_MEMORY("peakBytes", "peakMemory", "peak memory"),
  SPILL("spilledBytes", "spillSize", "spill size"),
  UPCALLS("upcalls", "upcalls", "batches sent to Spark's expressions"),
  JVM_ROWS("jvmRows", "jvmRows", "rows of expressions with no kernel"),
  DEFERRED_ROWS("deferredRows", "deferredRows", "rows deferred to Spark"),
  STORED_BYTES("storedBytes", "storedBytes", "encoded size"),
  ROW_BYTES("rowBytes", "dataSize", "data size"),
  SKIPPED_ROWS("skippedRows", "skippedRows", "rows skipped by statistics");

  /** What a node reports that evaluates expressions and keeps no rows. */
  public static final Set<Metric> STREAMING =
      with(Set.of(), OUTPUT_ROWS, TIME, UPCALLS, JVM_ROWS, DEFERRED_ROWS);

  /** What a node reports that also keeps rows. */
  public static final Set<Metric> SPILLING = with(STREAMING, PEAK_MEMORY, SPILL);

  private static final Set<Metric> SPILLING_COLUMNS =
      with(Set.of(), OUTPUT_ROWS, TIME, PEAK_MEMORY, SPILL);

  private final int position;
  private final String key;
  private final String description;

  Metric(String counter, String key, String description) {
    this.position = Capabilities.metrics().indexOf(counter);
    this.key = key;
    this.description = description;
  }

  public static Set<Metric> with(Set<Metric> metrics, Metric... more) {
    var all = EnumSet.noneOf(Metric.class);
    all.addAll(metrics);
    all.addAll(List.of(more));
    return Collections.unmodifiableSet(all);
  }

  /** Returns what a node reports that keeps rows, and evaluates only some values. */
  public static Set<Metric> spillingOver(Collection<Expression> values) {
    return values.stream().allMatch(Attribute.class::isInstance) ? SPILLING_COLUMNS : SPILLING;
  }

  /** Returns the metric's key in {@code SparkPlan.metrics}. */
  public String key() {
    return key;
  }

  long in(long[] counters) {
    return counters[position];
  }

  SQLMetric create(SparkContext context) {
    return switch (this) {
      case TIME -> SQLMetrics.createNanoTimingMetric(context, description, -1);
      case PEAK_MEMORY, SPILL, STORED_BYTES, ROW_BYTES ->
          SQLMetrics.createSizeMetric(context, description, -1);
      default -> SQLMetrics.createMetric(context, description);
    };
  }
}
