package io.glutengo.sort;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.substrait.proto.Rel;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;
import scala.collection.Seq;

/** Keeps the first rows of a single partition in some order, skips an offset, and projects. */
public final class TakeOrderedAndProjectExecTransformer
    extends MirrorExec<TakeOrderedAndProjectExec> {
  private static final long serialVersionUID = 1L;

  private final int limit;
  private final Seq<SortOrder> ordering;
  private final Seq<NamedExpression> columns;
  private final SparkPlan child;
  private final int offset;

  public TakeOrderedAndProjectExecTransformer(
      int limit,
      Seq<SortOrder> ordering,
      Seq<NamedExpression> columns,
      SparkPlan child,
      int offset) {
    super(limit, ordering, columns, child, offset);
    this.limit = limit;
    this.ordering = ordering;
    this.columns = columns;
    this.child = child;
    this.offset = offset;
  }

  /** Spark's node hides a shuffle of each partition's first rows. Ours has it as a child. */
  public static SparkPlan offload(
      TakeOrderedAndProjectExec top, UnaryOperator<SparkPlan> offloadShuffle) {
    SortRelations.requireSupported(top.sortOrder());
    Scala.expressions(top.projectList()).forEach(Supported::expression);
    SparkPlan input = top.child();
    if (input.outputPartitioning().numPartitions() != 1) {
      SparkPlan local =
          SortOrder.orderingSatisfies(input.outputOrdering(), top.sortOrder())
              ? new LimitExecTransformer(top.limit(), 0, false, input)
              : new LocalTopNExecTransformer(top.limit(), top.sortOrder(), input);
      input =
          offloadShuffle.apply(
              new ShuffleExchangeExec(
                  SinglePartition$.MODULE$, local, ENSURE_REQUIREMENTS$.MODULE$, Option.empty()));
    }
    return new TakeOrderedAndProjectExecTransformer(
        top.limit(), top.sortOrder(), top.projectList(), input, top.offset());
  }

  @Override
  protected TakeOrderedAndProjectExec newOriginal() {
    return new TakeOrderedAndProjectExec(
        limit, Scala.seq(ordering), Scala.seq(columns), child, offset);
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
    Rel rows = SortRelations.topN(fragment.projection(child), ordering, limit);
    if (offset > 0) {
      rows = SortRelations.fetch(rows, limit, offset);
    }
    return new Projection(fragment, rows, Scala.list(child.output()))
        .select(Scala.expressions(columns));
  }
}
