package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;
import scala.collection.Seq;

/** Joins sorted inputs in bounded memory, and keeps their order. */
public final class SortMergeJoinExecTransformer extends JoinExecTransformer<SortMergeJoinExec> {
  private static final long serialVersionUID = 1L;

  private final boolean skewed;

  public SortMergeJoinExecTransformer(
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

  public static SparkPlan offload(SortMergeJoinExec join) {
    requireSupported(join);
    return new SortMergeJoinExecTransformer(
        join.leftKeys(),
        join.rightKeys(),
        join.joinType(),
        BuildSides.buffered(join),
        join.condition(),
        join.left(),
        join.right(),
        join.isSkewJoin());
  }

  @Override
  protected SortMergeJoinExec newOriginal() {
    return new SortMergeJoinExec(
        Scala.seq(leftKeys), Scala.seq(rightKeys), joinType, condition, left, right, skewed);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    Rel join = join(fragment, fragment.projection(left), fragment.projection(right));
    return Relations.withOption(join, "sorted", true);
  }
}
