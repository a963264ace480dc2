package io.glutengo.rewrite;

import io.glutengo.Settings;
import io.glutengo.estimate.Estimator;
import io.glutengo.plan.JoinKind;
import io.glutengo.plan.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.internal.SQLConf;

/** One input of a join on equal keys, seen against the other. */
record JoinSide(Join join, boolean isLeft, List<Expression> keys, List<Expression> otherKeys) {
  /** A bound from footers is only as good as the sample of files, so it must hold by a margin. */
  private static final int MARGIN_OF_A_BOUND = 8;

  /** Returns both sides, the smaller first, or none if the join has no equal keys. */
  static List<JoinSide> of(Join join) {
    var found = Scala.optional(ExtractEquiJoinKeys.unapply(join));
    if (found.isEmpty()) {
      return List.of();
    }
    var left = new JoinSide(join, true, Scala.list(found.get()._2()), Scala.list(found.get()._3()));
    return Estimator.bytes(join.left()) < Estimator.bytes(join.right())
        ? List.of(left, left.opposite())
        : List.of(left.opposite(), left);
  }

  JoinSide opposite() {
    return new JoinSide(join, !isLeft, otherKeys, keys);
  }

  LogicalPlan plan() {
    return isLeft ? join.left() : join.right();
  }

  LogicalPlan other() {
    return isLeft ? join.right() : join.left();
  }

  /** Returns the join of this side with another plan. */
  LogicalPlan with(LogicalPlan other) {
    return join.withNewChildren(isLeft ? Scala.seqOf(plan(), other) : Scala.seqOf(other, plan()));
  }

  JoinKind kind() {
    return JoinKind.of(join.joinType());
  }

  /** Tells whether the other side needs only the rows that have one of this side's keys. */
  boolean filtersOther() {
    return kind().ignoresUnmatched(!isLeft);
  }

  boolean isBroadcastStage() {
    return isBroadcastStage(plan());
  }

  static boolean isBroadcastStage(LogicalPlan plan) {
    return plan instanceof LogicalQueryStage stage
        && stage.physicalPlan() instanceof BroadcastQueryStageExec;
  }

  /** Tells whether this side is broadcast as the plan stands, by Spark's choice or ours. */
  boolean isBroadcast() {
    if (isBroadcastStage() || opposite().isBroadcastStage()) {
      return isBroadcastStage();
    }
    var hint = isLeft ? join.hint().leftHint() : join.hint().rightHint();
    boolean sparksChoice =
        (hint.isDefined() && hint.get().strategy().contains(BROADCAST$.MODULE$))
            || plan().stats().sizeInBytes().toDouble()
                <= SQLConf.get().autoBroadcastJoinThreshold();
    return (sparksChoice && kind().mayBroadcast(isLeft)) || gainsByBroadcast();
  }

  /** Tells whether this side is sure to be small, and the other has yet to be shuffled. */
  boolean gainsByBroadcast() {
    if (!Marks.isOpen(join) || !mayGainByBroadcast() || isShuffleStage(other())) {
      return false;
    }
    if (Estimator.isFinishedStage(plan())) {
      return Marks.isAdaptive(join);
    }
    double most = Estimator.of(plan()).mostBytes(plan().output());
    return !isShuffleStage(plan()) && most * MARGIN_OF_A_BOUND <= Cluster.current().maxBytes();
  }

  /** Tells whether broadcasting this side would pay, if it is as small as it seems. */
  boolean mayGainByBroadcast() {
    return Settings.BROADCAST_BY_SIZE.get(SQLConf.get())
        && kind().mayBroadcast(isLeft)
        && Cluster.current().pays(Estimator.bytes(plan()), Estimator.bytes(other()));
  }

  private static boolean isShuffleStage(LogicalPlan plan) {
    return plan instanceof LogicalQueryStage stage
        && stage.physicalPlan() instanceof ShuffleQueryStageExec;
  }
}
