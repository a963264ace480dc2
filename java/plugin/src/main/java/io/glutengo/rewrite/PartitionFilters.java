package io.glutengo.rewrite;

import io.glutengo.plan.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.optimizer.BooleanSimplification;
import org.apache.spark.sql.catalyst.optimizer.PruneFilters;
import org.apache.spark.sql.catalyst.optimizer.PushDownPredicates;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.dynamicpruning.CleanupDynamicPruningFilters;
import org.apache.spark.sql.execution.dynamicpruning.PartitionPruning;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Keeps dynamic partition pruning, whose filters each name one join's build side, across a rewrite.
 */
final class PartitionFilters {
  private PartitionFilters() {}

  static boolean areIn(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.DYNAMIC_PRUNING_SUBQUERY());
  }

  /** Rewrites a plan without its filters, and has Spark's own rules find them again. */
  static LogicalPlan around(LogicalPlan plan, UnaryOperator<LogicalPlan> rewrite) {
    if (!areIn(plan)) {
      return rewrite.apply(plan);
    }
    LogicalPlan bare = plan.transformUp(Scala.rule(PartitionFilters::without));
    LogicalPlan rewritten = rewrite.apply(bare);
    if (rewritten.fastEquals(bare)) {
      return plan;
    }
    LogicalPlan pushed = PartitionPruning.apply(rewritten);
    for (int i = 0;
        i < SQLConf.get().optimizerMaxIterations() && !pushed.fastEquals(rewritten);
        i++) {
      rewritten = pushed;
      pushed = PushDownPredicates.apply(pushed);
    }
    return PruneFilters.apply(
        BooleanSimplification.apply(CleanupDynamicPruningFilters.apply(pushed)));
  }

  private static LogicalPlan without(LogicalPlan node) {
    if (!(node instanceof Filter filter)
        || !filter.condition().containsPattern(TreePattern.DYNAMIC_PRUNING_SUBQUERY())) {
      return node;
    }
    return Trees.filter(
        Trees.conjuncts(filter.condition()).stream()
            .filter(conjunct -> !(conjunct instanceof DynamicPruningSubquery))
            .toList(),
        filter.child());
  }
}
