package io.glutengo.rewrite;

import io.glutengo.estimate.Estimate;
import io.glutengo.estimate.Estimator;
import io.glutengo.plan.JoinKind;
import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Aggregates one side of inner joins before them, by the columns that are used above. A group that
 * matches several rows is counted once for each, as its rows would have been.
 */
final class EarlyAggregation {
  private static final int LEAST_REDUCTION = 8;

  /** A join that drops more than this filters the scan, which an aggregate would only delay. */
  private static final double LEAST_JOINED_SHARE = 0.5;

  private static final int WIDE_KEY_BYTES = 64;

  /** A tenth of the values that a decimal sum has room for. */
  private static final double MOST_DECIMALS = 1e9;

  private final Aggregate aggregate;
  private final List<AggregateExpression> calls;
  private final SplitCalls split = new SplitCalls();

  private EarlyAggregation(Aggregate aggregate) {
    this.aggregate = aggregate;
    this.calls = Trees.calls(aggregate);
  }

  static LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan node = Trees.mapChildren(plan, EarlyAggregation::apply);
    return node instanceof Aggregate aggregate && Estimator.of(aggregate).known()
        ? new EarlyAggregation(aggregate).rewrite().orElse(node)
        : node;
  }

  private Optional<LogicalPlan> rewrite() {
    if (calls.isEmpty() || !calls.stream().allMatch(SplitCalls::canSplit)) {
      return Optional.empty();
    }
    List<NamedExpression> results =
        Scala.expressions(aggregate.aggregateExpressions()).stream()
            .map(result -> (NamedExpression) Trees.mapCalls(result, split::merge))
            .toList();
    // The results may read a grouping column, and no other outside a call.
    List<Expression> keys = Scala.list(aggregate.groupingExpressions());
    return below(aggregate.child(), Trees.references(keys), hasManyWideGroups())
        .map(input -> Trees.aggregate(aggregate, keys, results, input));
  }

  private boolean hasManyWideGroups() {
    Estimate input = Estimator.of(aggregate.child());
    List<Expression> keys = Scala.list(aggregate.groupingExpressions());
    return keys.stream().mapToDouble(input::width).sum() >= WIDE_KEY_BYTES
        && keys.stream().anyMatch(key -> input.column(key).distinct() >= Cluster.MANY_ROWS / 10);
  }

  /**
   * Returns a plan with the early aggregate as low in it as pays.
   *
   * @param used the plan's columns that are read above it, other than by the functions
   * @param saves whether what is above it costs more for each row than an aggregate does
   */
  private Optional<LogicalPlan> below(LogicalPlan plan, Set<ExprId> used, boolean saves) {
    LogicalPlan input = Trees.onlySelects(plan) ? plan.children().head() : plan;
    if (!(input instanceof Join join)
        || JoinKind.of(join.joinType()) != JoinKind.INNER
        || !Marks.hasNoBindingHint(join)) {
      return Optional.empty();
    }
    List<JoinSide> sides = JoinSide.of(join);
    if (sides.isEmpty() || !calls.stream().allMatch(c -> Trees.readsOnly(c, sides.get(1).plan()))) {
      return Optional.empty();
    }
    JoinSide small = sides.get(0);
    LogicalPlan large = small.other();
    if (Estimator.of(join).rows() < Estimator.of(large).rows() * LEAST_JOINED_SHARE) {
      return Optional.empty();
    }
    Set<ExprId> usedHere = Trees.references(Trees.expressions(join));
    usedHere.addAll(used);
    boolean savesHere = saves || !(small.isBroadcast() || small.mayGainByBroadcast());
    Set<ExprId> wanted = new HashSet<>(used);
    split.parts().forEach(part -> wanted.add(part.exprId()));
    return below(large, usedHere, savesHere)
        .or(() -> savesHere ? aggregated(large, usedHere) : Optional.empty())
        .map(small::with)
        .map(joined -> Trees.keeping(wanted, joined));
  }

  private Optional<LogicalPlan> aggregated(LogicalPlan input, Set<ExprId> used) {
    List<Attribute> keys =
        Trees.output(input).stream().filter(column -> used.contains(column.exprId())).toList();
    Estimate estimate = Estimator.of(input);
    // Without ANSI, a partial sum that overflowed would be a null, and be left out of the total.
    boolean mayOverflow = estimate.rows() > MOST_DECIMALS && split.hasDecimalSum();
    if (mayOverflow
        || !keys.stream().allMatch(Keys::isPlain)
        || !JoinOrder.mayRunEarlier(input)
        || estimate.rows() < Cluster.MANY_ROWS
        || estimate.groups(keys) * LEAST_REDUCTION > estimate.rows()) {
      return Optional.empty();
    }
    var results = new ArrayList<NamedExpression>(keys);
    results.addAll(split.parts());
    return Optional.of(Trees.aggregate(aggregate, keys, results, input));
  }
}
