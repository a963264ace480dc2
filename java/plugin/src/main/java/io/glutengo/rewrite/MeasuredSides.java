package io.glutengo.rewrite;

import io.glutengo.estimate.Estimator;
import io.glutengo.plan.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Gives the small side of a join a stage of its own, where AQE would see none finish. Only a
 * finished stage is broadcast by its size, or filters the other side.
 */
final class MeasuredSides {
  private static final double MOST_PASSING = 0.5;

  private final boolean inSubquery;

  private MeasuredSides(boolean inSubquery) {
    this.inSubquery = inSubquery;
  }

  /** Partition pruning finds a join's side by its plan, which therefore must not change. */
  static LogicalPlan apply(LogicalPlan query) {
    return SQLConf.get().adaptiveExecutionEnabled()
            && Trees.nodes(query).stream().noneMatch(PartitionFilters::areIn)
        ? new MeasuredSides(false).in(query)
        : query;
  }

  private LogicalPlan in(LogicalPlan plan) {
    LogicalPlan node =
        Trees.mapSubqueries(Trees.mapChildren(plan, this::in), new MeasuredSides(true)::in);
    if (node instanceof Join join && Marks.isAdaptive(join)) {
      for (JoinSide side : JoinSide.of(join)) {
        if (isFilteredAggregate(side) && paysForAShuffle(side)) {
          return side.opposite().with(shuffled(side));
        } else if (inSubquery && isBroadcastScan(side) && RuntimeFilters.areLikelyFrom(side)) {
          return side.opposite().with(unlikeItsTwins(side.plan()));
        }
      }
    }
    return node;
  }

  /**
   * Groups by the join's keys need no other shuffle, so nothing counts those that pass a filter.
   */
  private static boolean isFilteredAggregate(JoinSide side) {
    Keys keys = Keys.of(side.keys());
    LogicalPlan below = side.plan();
    while (below instanceof Project || below instanceof Filter) {
      keys = keys.below(below, 0);
      below = below.children().head();
    }
    if (!(below instanceof Aggregate aggregate)) {
      return false;
    }
    List<Expression> grouped = keys.below(aggregate, 0).values();
    return grouped.size() == side.keys().size()
        && grouped.stream().allMatch(Attribute.class::isInstance)
        && Trees.references(grouped)
            .equals(Trees.references(Scala.list(aggregate.groupingExpressions())))
        && Estimator.of(side.plan()).rows() <= Estimator.of(aggregate).rows() * MOST_PASSING;
  }

  /** Only the first shuffles of the other side can wait, so only those can be spared. */
  private static boolean paysForAShuffle(JoinSide side) {
    return Estimator.of(side.other()).rows() >= Cluster.MANY_ROWS
        && Trees.nodes(side.other()).stream().noneMatch(Aggregate.class::isInstance)
        && !side.isBroadcast()
        && SmallSideFirst.isWorthWaitingFor(side)
        && JoinOrder.mayRunEarlier(side.plan());
  }

  /** Spark would drop a repartition that moves no row, but keeps a rebalance. */
  private static LogicalPlan shuffled(JoinSide side) {
    return new RebalancePartitions(
        Scala.seq(side.keys()), side.plan(), Option.empty(), Option.empty());
  }

  private static boolean isBroadcastScan(JoinSide side) {
    return Trees.isScan(side.plan()) && side.isBroadcast();
  }

  /** AQE reuses a stage that the outer query has finished without telling any rule of it. */
  private static LogicalPlan unlikeItsTwins(LogicalPlan scan) {
    return new Filter(new Literal(true, DataTypes.BooleanType), scan);
  }
}
