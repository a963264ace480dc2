package io.glutengo.fallback;

import io.glutengo.Settings;
import io.glutengo.plan.NativeNode;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.StaysOnSpark;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** DataSource V2 scans. They run in the JVM, and the engine reads their vectors if it may. */
public final class BatchSources {
  private BatchSources() {}

  /** The offload rule, which only says how the scan's rows reach the engine. */
  @SuppressWarnings("DoNotCallSuggester")
  public static SparkPlan explain(BatchScanExec scan) {
    throw new StaysOnSpark(
        scan.supportsColumnar()
            ? "its source runs in the JVM, and native operators read its batches"
            : "its source runs in the JVM, and yields rows");
  }

  static boolean feedsBatches(SparkPlan source) {
    return source.supportsColumnar()
        && (!(source instanceof BatchScanExec) || Settings.BATCH_SCAN.get(source.conf()));
  }

  /** Has Spark turn into rows the batches that the user keeps from the engine. */
  public static SparkPlan fixTransitions(SparkPlan plan) {
    return Settings.BATCH_SCAN.get(plan.conf()) ? plan : throughRows(plan);
  }

  private static SparkPlan throughRows(SparkPlan node) {
    return Offloader.mapChildren(
        node,
        child ->
            node instanceof NativeNode && child instanceof BatchScanExec
                ? new RowToColumnarExec(new ColumnarToRowExec(child))
                : throughRows(child));
  }
}
