package io.glutengo.join;

import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import scala.Option;
import scala.collection.Seq;

/** A broadcast join with no keys. Inequalities in its condition narrow the pairs that it tests. */
public final class BroadcastNestedLoopJoinExecTransformer
    extends BroadcastJoinExecTransformer<BroadcastNestedLoopJoinExec> {
  private static final long serialVersionUID = 1L;

  public BroadcastNestedLoopJoinExecTransformer(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      BuildSide buildSide,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right,
      boolean nullAware) {
    super(leftKeys, rightKeys, joinType, buildSide, condition, left, right, nullAware);
  }

  public static SparkPlan offload(BroadcastNestedLoopJoinExec join) {
    requireSupported(join);
    boolean keepsOnlyTheStream =
        join.joinType() instanceof InnerLike
            || (!(join.joinType() instanceof FullOuter$)
                && (join.joinType() instanceof RightOuter$)
                    == (join.buildSide() instanceof BuildLeft$));
    if (!keepsOnlyTheStream) {
      throw new StaysOnSpark(
          "it keeps rows of its broadcast side: add an equality, or broadcast the other side");
    }
    return new BroadcastNestedLoopJoinExecTransformer(
            Scala.seqOf(),
            Scala.seqOf(),
            join.joinType(),
            join.buildSide(),
            join.condition(),
            join.left(),
            join.right(),
            false)
        .overNativeBroadcast();
  }

  @Override
  protected BroadcastNestedLoopJoinExec newOriginal() {
    return new BroadcastNestedLoopJoinExec(left, right, buildSide, joinType, condition);
  }
}
