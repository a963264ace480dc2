package io.glutengo.sort;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.substrait.proto.Rel;
import java.util.Set;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Keeps the rows of each partition from an offset up to a limit. A global one has one partition.
 */
public final class LimitExecTransformer extends MirrorExec<SparkPlan> {
  private static final long serialVersionUID = 1L;

  private final int limit;
  private final int offset;
  private final boolean global;
  private final SparkPlan child;

  public LimitExecTransformer(int limit, int offset, boolean global, SparkPlan child) {
    super(limit, offset, global, child);
    this.limit = limit;
    this.offset = offset;
    this.global = global;
    this.child = child;
  }

  public static SparkPlan offload(LocalLimitExec local) {
    return new LimitExecTransformer(local.limit(), 0, false, local.child());
  }

  public static SparkPlan offload(GlobalLimitExec global) {
    return new LimitExecTransformer(global.limit(), global.offset(), true, global.child());
  }

  @Override
  protected SparkPlan newOriginal() {
    return global ? new GlobalLimitExec(limit, child, offset) : new LocalLimitExec(limit, child);
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of(Metric.OUTPUT_ROWS, Metric.TIME);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return SortRelations.fetch(fragment.input(child), limit, offset);
  }
}
