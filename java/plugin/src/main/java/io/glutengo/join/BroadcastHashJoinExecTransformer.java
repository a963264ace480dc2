package io.glutengo.join;

import io.glutengo.plan.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import scala.Option;
import scala.collection.Seq;

/** A broadcast join on equal keys. */
public final class BroadcastHashJoinExecTransformer
    extends BroadcastJoinExecTransformer<BroadcastHashJoinExec> {
  private static final long serialVersionUID = 1L;

  public BroadcastHashJoinExecTransformer(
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

  public static SparkPlan offload(BroadcastHashJoinExec join) {
    requireSupported(join);
    return new BroadcastHashJoinExecTransformer(
            join.leftKeys(),
            join.rightKeys(),
            join.joinType(),
            join.buildSide(),
            join.condition(),
            join.left(),
            join.right(),
            join.isNullAwareAntiJoin())
        .overNativeBroadcast();
  }

  @Override
  protected BroadcastHashJoinExec newOriginal() {
    return new BroadcastHashJoinExec(
        Scala.seq(leftKeys),
        Scala.seq(rightKeys),
        joinType,
        buildSide,
        condition,
        left,
        right,
        nullAware);
  }
}
