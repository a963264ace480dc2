package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.Option;
import scala.collection.Seq;

/** Joins co-partitioned inputs. It builds either side, whatever the join type, and spills. */
public final class ShuffledHashJoinExecTransformer
    extends JoinExecTransformer<ShuffledHashJoinExec> {
  private static final long serialVersionUID = 1L;

  private final boolean skewed;

  public ShuffledHashJoinExecTransformer(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      BuildSide buildSide,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right,
      boolean skewed) {
    super(leftKeys, rightKeys, joinType, buildSide, condition, left, right, skewed);
    this.skewed = skewed;
  }

  public static SparkPlan offload(ShuffledHashJoinExec join) {
    requireSupported(join);
    return new ShuffledHashJoinExecTransformer(
        join.leftKeys(),
        join.rightKeys(),
        join.joinType(),
        BuildSides.choose(join),
        join.condition(),
        join.left(),
        join.right(),
        join.isSkewJoin());
  }

  @Override
  protected ShuffledHashJoinExec newOriginal() {
    return new ShuffledHashJoinExec(
        Scala.seq(leftKeys),
        Scala.seq(rightKeys),
        joinType,
        buildSide,
        condition,
        left,
        right,
        skewed);
  }

  @Override
  public String nodeName() {
    return skewed ? super.nodeName() + "(skew=true)" : super.nodeName();
  }

  /** A join that spills emits its rows partition by partition. */
  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return Scala.seqOf();
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return false;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return join(fragment, fragment.projection(left), fragment.projection(right));
  }
}
