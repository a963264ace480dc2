package io.glutengo.rewrite;

import io.glutengo.estimate.Estimate;
import io.glutengo.estimate.Estimator;
import io.glutengo.plan.JoinKind;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.optimizer.ReplaceDistinctWithAggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Drops the repeated rows of a side that a join only searches, before they are shuffled. */
final class DistinctMatches {
  private static final Set<JoinKind> SEARCHING =
      Set.of(JoinKind.SEMI, JoinKind.ANTI, JoinKind.MARK);

  /** Each task sees only a part of the repeats, and a shuffle of bare keys is cheap. */
  private static final int LEAST_REDUCTION = 32;

  private DistinctMatches() {}

  static LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan node = Trees.mapChildren(plan, DistinctMatches::apply);
    if (node instanceof Join join
        && SEARCHING.contains(JoinKind.of(join.joinType()))
        && Marks.hasNoBindingHint(join)) {
      for (JoinSide left : JoinSide.of(join)) {
        if (left.isLeft() && pays(left.opposite())) {
          return left.with(ReplaceDistinctWithAggregate.apply(new Distinct(join.right())));
        }
      }
    }
    return node;
  }

  private static boolean pays(JoinSide side) {
    Estimate estimate = Estimator.of(side.plan());
    List<Attribute> columns = Trees.output(side.plan());
    return estimate.known()
        && estimate.rows() >= Cluster.MANY_ROWS
        && estimate.groups(columns) * LEAST_REDUCTION <= estimate.rows()
        && columns.stream().allMatch(Keys::isPlain)
        && !side.isBroadcast()
        && isUnshuffled(side.plan())
        && JoinOrder.mayRunEarlier(side.plan());
  }

  /** A side that has had a shuffle may need no other, and then there is nothing to save. */
  private static boolean isUnshuffled(LogicalPlan plan) {
    if (plan instanceof Join join) {
      return JoinSide.of(join).stream()
          .anyMatch(
              side ->
                  (side.isBroadcast() || side.mayGainByBroadcast()) && isUnshuffled(side.other()));
    }
    return Trees.isScan(plan)
        || ((plan instanceof Project || plan instanceof Union)
            && Trees.children(plan).stream().allMatch(DistinctMatches::isUnshuffled));
  }
}
