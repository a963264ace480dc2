package io.glutengo.window;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.glutengo.sort.SortExecTransformer;
import io.glutengo.sort.SortRelations;
import io.glutengo.window.WindowStack.Call;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitMode;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.Seq;

/** Keeps the rows of each sorted partition whose rank is within a limit. */
public final class WindowGroupLimitExecTransformer extends MirrorExec<WindowGroupLimitExec> {
  private static final long serialVersionUID = 1L;

  private final Seq<Expression> partition;
  private final Seq<SortOrder> order;
  private final Expression rank;
  private final int limit;
  private final WindowGroupLimitMode mode;
  private final SparkPlan child;

  public WindowGroupLimitExecTransformer(
      Seq<Expression> partition,
      Seq<SortOrder> order,
      Expression rank,
      int limit,
      WindowGroupLimitMode mode,
      SparkPlan child) {
    super(partition, order, rank, limit, mode, child);
    this.partition = partition;
    this.order = order;
    this.rank = rank;
    this.limit = limit;
    this.mode = mode;
    this.child = child;
  }

  public static SparkPlan offload(WindowGroupLimitExec top) {
    Supported.keys(top.partitionSpec());
    SortRelations.requireSupported(top.orderSpec());
    return new WindowGroupLimitExecTransformer(
        top.partitionSpec(),
        top.orderSpec(),
        top.rankLikeFunction(),
        top.limit(),
        top.mode(),
        withPrunedSort(top));
  }

  /** Pruning computes the keys of rows that the sort might not, so they must be plain columns. */
  private static SparkPlan withPrunedSort(WindowGroupLimitExec top) {
    SparkPlan sort = top.child();
    boolean hasPlainKeys =
        Stream.concat(
                Scala.list(top.partitionSpec()).stream(),
                Scala.list(top.orderSpec()).stream().map(SortOrder::child))
            .allMatch(Attribute.class::isInstance);
    if (!(sort instanceof SortExecTransformer) || !hasPlainKeys) {
      return sort;
    }
    return Offloader.mapChildren(
        sort,
        input ->
            new WindowGroupPruneExecTransformer(
                top.partitionSpec(), top.orderSpec(), top.rankLikeFunction(), top.limit(), input));
  }

  @Override
  protected WindowGroupLimitExec newOriginal() {
    return new WindowGroupLimitExec(
        Scala.seq(partition), Scala.seq(order), rank, limit, mode, child);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    var stack = new WindowStack(fragment, child, partition, order);
    Call ranks = stack.ranking(rank);
    stack.add(Frame.UP_TO_ROW, List.of(ranks));
    stack.filter(
        new LessThanOrEqual(ranks.output().get(0), new Literal(limit, DataTypes.IntegerType)));
    return stack.select(Scala.list(output()));
  }
}
