package io.glutengo.join;

import io.glutengo.plan.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;

/** Chooses the side of a shuffled join that goes into the table. */
final class BuildSides {
  private BuildSides() {}

  /** Returns the side that the user's hint names, or else the smaller. */
  static BuildSide choose(ShuffledHashJoinExec join) {
    if (Scala.optional(join.logicalLink()).orElse(null) instanceof Join logical) {
      boolean left = asksFor(logical.hint().leftHint(), SHUFFLE_HASH$.MODULE$);
      if (left != asksFor(logical.hint().rightHint(), SHUFFLE_HASH$.MODULE$)) {
        return side(left);
      }
    }
    // A left row that probes stops at its first match, and one in the table meets every candidate.
    boolean stopsEarly =
        join.condition().isDefined() && LeftExistence.unapply(join.joinType()).isDefined();
    return side(bytes(join.left()) * (stopsEarly ? 2 : 1) < bytes(join.right()));
  }

  /** Returns the side whose rows Spark's merge join holds while it streams the other. */
  static BuildSide buffered(SortMergeJoinExec join) {
    return side(join.joinType() instanceof RightOuter$);
  }

  static boolean asksFor(Option<HintInfo> hint, JoinStrategyHint strategy) {
    return hint.isDefined() && hint.get().strategy().contains(strategy);
  }

  private static BuildSide side(boolean left) {
    return left ? BuildLeft$.MODULE$ : BuildRight$.MODULE$;
  }

  /**
   * Estimates a plan's output from the finished stages or the tables below it. A join is taken to
   * follow a foreign key, and so to have the rows of its larger input; Spark's own estimate is the
   * product of the two.
   */
  private static double bytes(SparkPlan plan) {
    if (plan instanceof QueryStageExec stage && stage.isMaterialized()) {
      return stage.getRuntimeStatistics().sizeInBytes().toDouble();
    }
    List<SparkPlan> inputs = Scala.list(plan.children());
    if (inputs.isEmpty()) {
      return Scala.optional(plan.logicalLink())
          .map(logical -> logical.stats().sizeInBytes().toDouble())
          .orElse(Double.POSITIVE_INFINITY);
    }
    if (plan instanceof JoinExecTransformer<?> join && join.keepsOnlyLeftRows()) {
      inputs = List.of(join.left);
    }
    double rows =
        inputs.stream().mapToDouble(input -> bytes(input) / rowBytes(input)).max().orElseThrow();
    return rows * rowBytes(plan);
  }

  private static double rowBytes(SparkPlan plan) {
    return Long.BYTES + (double) plan.schema().defaultSize();
  }
}
