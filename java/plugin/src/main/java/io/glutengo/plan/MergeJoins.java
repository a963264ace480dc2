package io.glutengo.plan;

import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.Seq;

/**
 * Gives back the sort-merge join in whose place a hash join was planned, if that stays on Spark
 * after all. Spark's hash join cannot spill.
 */
public final class MergeJoins {
  private static final TreeNodeTag<Boolean> REPLACED = new TreeNodeTag<>("gluten-go.wasMergeJoin");

  private MergeJoins() {}

  /** Marks a hash join as planned in the place of a sort-merge join, and returns it. */
  public static SparkPlan replacedBy(ShuffledHashJoinExec join) {
    join.setTagValue(REPLACED, true);
    return join;
  }

  /** Returns the merge join for a marked node, with its sorts, and any other node as it is. */
  static SparkPlan restore(SparkPlan node) {
    if (!(node instanceof ShuffledHashJoinExec join) || join.getTagValue(REPLACED).isEmpty()) {
      return node;
    }
    var merge =
        new SortMergeJoinExec(
            join.leftKeys(),
            join.rightKeys(),
            join.joinType(),
            join.condition(),
            join.left(),
            join.right(),
            join.isSkewJoin());
    merge.copyTagsFrom(join);
    return merge.withNewChildren(
        Scala.seqOf(
            sorted(join.left(), merge.requiredChildOrdering().apply(0), join),
            sorted(join.right(), merge.requiredChildOrdering().apply(1), join)));
  }

  private static SparkPlan sorted(SparkPlan input, Seq<SortOrder> order, SparkPlan join) {
    SparkPlan sort = Orderings.sort(input, order);
    Offloader.reason(join).ifPresent(reason -> Offloader.explain(sort, reason));
    return sort;
  }
}
