package io.glutengo.rewrite;

import io.glutengo.Setting;
import io.glutengo.Settings;
import io.glutengo.plan.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/** The rewrites of an optimized logical plan, in their order. */
public final class Rewrites extends Rule<LogicalPlan> {
  /** A query whose files are all smaller than this is not worth reading footers for. */
  private static final long LARGE_TABLE_BYTES = 8 << 20;

  private static final Rewrites INSTANCE = new Rewrites();
  private static final TreeNodeTag<Boolean> DONE = new TreeNodeTag<>("gluten-go.rewritten");

  private Rewrites() {}

  /**
   * Puts the rewrites among a session's extra optimizations, the only hook that comes after
   * subqueries have become joins. Spark calls this before each query, so the user's own list of
   * them may change at any time.
   */
  public static Rule<LogicalPlan> install(SparkSession session) {
    ExperimentalMethods extras = session.sessionState().experimentalMethods();
    synchronized (extras) {
      List<Rule<LogicalPlan>> rules = Scala.list(extras.extraOptimizations());
      if (!rules.contains(INSTANCE)) {
        rules.add(INSTANCE);
        extras.extraOptimizations_$eq(Scala.seq(rules));
      }
    }
    return rule("InstallRewrites", plan -> plan);
  }

  /** Returns the rewrites that AQE runs as stages finish. */
  public static Rule<LogicalPlan> adaptive() {
    return rule("AdaptiveRewrites", plan -> areOn(SQLConf.get()) ? adapt(plan) : plan);
  }

  private static LogicalPlan adapt(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.JOIN())) {
      return run(Settings.SMALL_SORTS, SmallSorts::apply, plan);
    }
    LogicalPlan ordered = SmallSideFirst.withoutStandIns(plan);
    if (!PartitionFilters.areIn(plan)) {
      ordered = run(Settings.JOIN_ORDER, JoinOrder::fromFinishedStages, ordered);
    }
    return run(Settings.RUNTIME_FILTERS, RuntimeFilters::add, ordered);
  }

  private static Rule<LogicalPlan> rule(String name, UnaryOperator<LogicalPlan> rewrite) {
    return new Rule<>() {
      @Override
      public String ruleName() {
        return "io.glutengo." + name;
      }

      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        return rewrite.apply(plan);
      }
    };
  }

  /** The rewrites are priced for the engine, so they need its operators. */
  static boolean areOn(SQLConf conf) {
    return Stream.of(Settings.ENABLED, Settings.BROADCAST_JOIN, Settings.HASH_AGGREGATE)
        .allMatch(setting -> setting.get(conf));
  }

  @Override
  public LogicalPlan apply(LogicalPlan query) {
    if (query instanceof Subquery
        || query.getTagValue(DONE).isDefined()
        || !areOn(SQLConf.get())
        || !isWorthRewriting(query)) {
      return query;
    }
    LogicalPlan rewritten = joins(run(Settings.SHARED_AGGREGATES, SharedAggregates::apply, query));
    Marks.place(rewritten);
    rewritten = run(Settings.MEASURED_SIDES, MeasuredSides::apply, rewritten);
    rewritten.setTagValue(DONE, true);
    return rewritten;
  }

  private static boolean isWorthRewriting(LogicalPlan query) {
    List<LogicalPlan> nodes = Trees.nodes(query);
    double least = (double) LARGE_TABLE_BYTES / Settings.STATISTICS_SCALE.get(SQLConf.get());
    return nodes.stream().anyMatch(node -> isLargerThan(least, node))
        && (nodes.stream().anyMatch(Join.class::isInstance)
            || nodes.stream().filter(Aggregate.class::isInstance).count() > 1)
        && !query.isStreaming()
        && nodes.stream().noneMatch(Rewrites::seesPartitionsOrDroppedRows);
  }

  private static boolean isLargerThan(double bytes, LogicalPlan node) {
    return node instanceof LogicalRelation table && table.relation().sizeInBytes() >= bytes;
  }

  static boolean seesPartitionsOrDroppedRows(LogicalPlan node) {
    return node instanceof Sample
        || node instanceof CollectMetrics
        || !Trees.expressions(node).stream().allMatch(Expression::deterministic);
  }

  private static LogicalPlan joins(LogicalPlan plan) {
    return PartitionFilters.around(
        plan.transformUp(Scala.rule(node -> Trees.mapSubqueries(node, Rewrites::joins))),
        bare ->
            run(
                Settings.EARLY_AGGREGATION,
                ordered -> DistinctMatches.apply(EarlyAggregation.apply(ordered)),
                run(Settings.JOIN_ORDER, JoinOrder::fromFooters, bare)));
  }

  private static LogicalPlan run(
      Setting<Boolean> enabled, UnaryOperator<LogicalPlan> rewrite, LogicalPlan plan) {
    return enabled.get(SQLConf.get()) ? rewrite.apply(plan) : plan;
  }
}
