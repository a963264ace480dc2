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

/** Keeps the first rows of each partition in some order. */
public final class LocalTopNExecTransformer extends MirrorExec<SortExec> {
  private static final long serialVersionUID = 1L;

  private final int limit;
  private final Seq<SortOrder> ordering;
  private final SparkPlan child;

  public LocalTopNExecTransformer(int limit, Seq<SortOrder> ordering, SparkPlan child) {
    super(limit, ordering, child);
    this.limit = limit;
    this.ordering = ordering;
    this.child = child;
  }

  @Override
  protected SortExec newOriginal() {
    return new SortExec(Scala.seq(ordering), false, child, 0);
  }

  @Override
  public String verboseStringWithOperatorId() {
    return super.verboseStringWithOperatorId() + "Limit: " + limit + "\n";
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
    return SortRelations.topN(fragment.projection(child), ordering, limit);
  }
}
