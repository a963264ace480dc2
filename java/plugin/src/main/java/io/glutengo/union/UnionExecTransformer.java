package io.glutengo.union;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.util.Set;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import scala.collection.Seq;

/** Yields the rows of all its children, in the pipelines of the children themselves. */
public final class UnionExecTransformer extends MirrorExec<UnionExec> {
  private static final long serialVersionUID = 1L;

  public UnionExecTransformer(Seq<SparkPlan> children) {
    super(children);
  }

  public static SparkPlan offload(UnionExec union) {
    return new UnionExecTransformer(union.children());
  }

  @Override
  protected UnionExec newOriginal() {
    return new UnionExec(children());
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of(Metric.OUTPUT_ROWS);
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return SparkUnions.promisesPartitioning(this)
        ? fragment.unionInPartitions(Scala.list(children()))
        : fragment.unionOfPartitions(Scala.list(children()));
  }
}
