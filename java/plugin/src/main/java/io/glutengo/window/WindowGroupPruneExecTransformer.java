package io.glutengo.window;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.Partial$;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import scala.collection.Seq;

/**
 * Drops rows that a group limit is sure to drop, before they are sorted for it: those that enough
 * earlier rows of their partition outrank.
 */
public final class WindowGroupPruneExecTransformer extends MirrorExec<WindowGroupLimitExec> {
  private static final long serialVersionUID = 1L;

  private final Seq<Expression> partition;
  private final Seq<SortOrder> order;
  private final Expression rank;
  private final int limit;
  private final SparkPlan child;

  public WindowGroupPruneExecTransformer(
      Seq<Expression> partition,
      Seq<SortOrder> order,
      Expression rank,
      int limit,
      SparkPlan child) {
    super(partition, order, rank, limit, child);
    this.partition = partition;
    this.order = order;
    this.rank = rank;
    this.limit = limit;
    this.child = child;
  }

  @Override
  protected WindowGroupLimitExec newOriginal() {
    return new WindowGroupLimitExec(
        Scala.seq(partition), Scala.seq(order), rank, limit, Partial$.MODULE$, child);
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    var stack = new WindowStack(fragment, child, partition, order);
    stack.add(Frame.UP_TO_ROW, List.of(stack.ranking(rank)));
    return Relations.withOption(stack.select(Scala.list(output())), "pruneAbove", limit);
  }
}
