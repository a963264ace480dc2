package io.glutengo.sort;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.Seq;

/** Sorts each partition, stably. */
public final class SortExecTransformer extends MirrorExec<SortExec> {
  private static final long serialVersionUID = 1L;

  private final Seq<SortOrder> ordering;
  private final boolean global;
  private final SparkPlan child;

  public SortExecTransformer(Seq<SortOrder> ordering, boolean global, SparkPlan child) {
    super(ordering, global, child);
    this.ordering = ordering;
    this.global = global;
    this.child = child;
  }

  public static SparkPlan offload(SortExec sort) {
    SortRelations.requireSupported(sort.sortOrder());
    return new SortExecTransformer(sort.sortOrder(), sort.global(), sort.child());
  }

  @Override
  protected SortExec newOriginal() {
    return new SortExec(Scala.seq(ordering), global, child, 0);
  }

  @Override
  protected Set<Metric> reported() {
    return Metric.SPILLING;
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return false;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return SortRelations.sort(fragment.projection(child), ordering);
  }
}
