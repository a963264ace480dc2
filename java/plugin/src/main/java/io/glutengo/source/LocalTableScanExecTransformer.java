package io.glutengo.source;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.NativeNode;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Feeds a native node the rows that the plan itself holds: a local table's, one row, or none. */
public final class LocalTableScanExecTransformer extends MirrorExec<SparkPlan> {
  private static final long serialVersionUID = 1L;

  /** By name, since the classes differ between Spark lines. */
  private static final Set<String> LOCAL_LEAVES =
      Set.of("LocalTableScan", "Scan OneRowRelation", "EmptyRelation");

  /** Spark's leaf, wrapped so that it is not taken for a child. */
  public record Table(SparkPlan leaf) implements Serializable {}

  private final Table table;

  public LocalTableScanExecTransformer(Table table) {
    super(table);
    this.table = table;
  }

  /**
   * Replaces each such leaf that feeds a native node, with its transition. Any other stays as it
   * is, since Spark collects it without a job.
   */
  public static SparkPlan belowNativeNodes(SparkPlan plan) {
    return Offloader.mapChildren(
        plan,
        child ->
            plan instanceof NativeNode
                    && child instanceof RowToColumnarExec transition
                    && isLocalLeaf(transition.child())
                ? offload(transition.child())
                : belowNativeNodes(child));
  }

  /** Tells whether one of Spark's nodes only hands out rows that it already holds. */
  public static boolean isLocalLeaf(SparkPlan node) {
    return LOCAL_LEAVES.contains(node.nodeName());
  }

  private static SparkPlan offload(SparkPlan leaf) {
    var offloaded = new LocalTableScanExecTransformer(new Table(leaf));
    offloaded.copyTagsFrom(leaf);
    return offloaded;
  }

  @Override
  protected SparkPlan newOriginal() {
    return table.leaf();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return new LocalTableScanExecTransformer(new Table(table.leaf().canonicalized()));
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.iterator(List.<Object>of(output()).iterator());
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of(Metric.OUTPUT_ROWS, Metric.TIME);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return fragment.input(table.leaf());
  }
}
