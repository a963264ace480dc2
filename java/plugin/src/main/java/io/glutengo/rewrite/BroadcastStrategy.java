package io.glutengo.rewrite;

import io.glutengo.join.HashJoinStrategy;
import io.glutengo.plan.Scala;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * Broadcasts a side that Spark would shuffle, if its filtered and projected size is small. That
 * size is measured, or bounded by footers; an estimate alone never starts a broadcast.
 */
public final class BroadcastStrategy extends SparkStrategy {
  private final SparkSession session;

  public BroadcastStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Join join)
        || !Marks.isOpen(join)
        || !Rewrites.areOn(session.sessionState().conf())) {
      return Scala.seqOf();
    }
    Optional<JoinSide> small =
        JoinSide.of(join).stream().limit(1).filter(JoinSide::gainsByBroadcast).findFirst();
    if (small.isEmpty()) {
      return Scala.seqOf();
    }
    return HashJoinStrategy.offloadableMergeJoin(session, join)
        .map(merge -> Scala.<SparkPlan>seqOf(broadcast(merge, small.get().isLeft())))
        .orElseGet(Scala::seqOf);
  }

  private static SparkPlan broadcast(SortMergeJoinExec merge, boolean left) {
    return new BroadcastHashJoinExec(
        merge.leftKeys(),
        merge.rightKeys(),
        merge.joinType(),
        left ? BuildLeft$.MODULE$ : BuildRight$.MODULE$,
        merge.condition(),
        merge.left(),
        merge.right(),
        false);
  }
}
