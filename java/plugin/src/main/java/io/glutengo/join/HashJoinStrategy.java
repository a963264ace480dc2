package io.glutengo.join;

import io.glutengo.Settings;
import io.glutengo.plan.MergeJoins;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.plan.Supported;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStageStrategy;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Plans a shuffled hash join where Spark would plan a sort-merge join, if it will be offloaded: the
 * engine's spills, and Spark's does not. The node is Spark's own, so that AQE still splits its
 * skewed partitions and turns it into a broadcast join.
 */
public final class HashJoinStrategy extends SparkStrategy {
  private final SparkSession session;

  public HashJoinStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Join join) || !isEnabled()) {
      return Scala.seqOf();
    }
    return offloadableMergeJoin(session, join)
        .map(merge -> Scala.seqOf(hashJoin(merge)))
        .orElseGet(Scala::seqOf);
  }

  /** Returns the sort-merge join that Spark would plan unasked, if the engine can run it. */
  public static Optional<SortMergeJoinExec> offloadableMergeJoin(SparkSession session, Join join) {
    if (!isFreeToChoose(join)) {
      return Optional.empty();
    }
    List<SparkPlan> choice =
        Scala.list(session.sessionState().planner().JoinSelection().apply(join));
    if (choice.isEmpty() || !(choice.get(0) instanceof SortMergeJoinExec merge)) {
      return Optional.empty();
    }
    try {
      Supported.columns(merge);
      JoinExecTransformer.requireSupported(merge);
    } catch (StaysOnSpark refusal) {
      return Optional.empty();
    }
    return Optional.of(merge);
  }

  private static SparkPlan hashJoin(SortMergeJoinExec merge) {
    // A side that Spark can build too. The real choice waits for the inputs' sizes.
    var hash =
        new ShuffledHashJoinExec(
            merge.leftKeys(),
            merge.rightKeys(),
            merge.joinType(),
            BuildSides.buffered(merge),
            merge.condition(),
            merge.left(),
            merge.right(),
            false);
    return MergeJoins.replacedBy(hash);
  }

  private boolean isEnabled() {
    SQLConf conf = session.sessionState().conf();
    return Settings.ENABLED.get(conf)
        && Settings.SHUFFLED_HASH_JOIN.get(conf)
        && Settings.FORCE_SHUFFLED_HASH_JOIN.get(conf);
  }

  /** Spark's strategies for streams and for sides already broadcast would run after this one. */
  private static boolean isFreeToChoose(Join join) {
    return !join.isStreaming()
        && LogicalQueryStageStrategy.apply(join).isEmpty()
        && !BuildSides.asksFor(join.hint().leftHint(), SHUFFLE_MERGE$.MODULE$)
        && !BuildSides.asksFor(join.hint().rightHint(), SHUFFLE_MERGE$.MODULE$);
  }
}
