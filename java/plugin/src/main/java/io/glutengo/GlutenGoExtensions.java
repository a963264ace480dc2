package io.glutengo;

import io.glutengo.aggregate.HashAggregateExecTransformer;
import io.glutengo.cache.CacheTransitions;
import io.glutengo.cache.InMemoryTableScanExecTransformer;
import io.glutengo.expand.ExpandExecTransformer;
import io.glutengo.expand.GenerateExecTransformer;
import io.glutengo.fallback.BatchSources;
import io.glutengo.fallback.StageFallback;
import io.glutengo.join.BroadcastHashJoinExecTransformer;
import io.glutengo.join.BroadcastNestedLoopJoinExecTransformer;
import io.glutengo.join.BroadcastPlacement;
import io.glutengo.join.CartesianProductExecTransformer;
import io.glutengo.join.ColumnarBroadcastExchangeExec;
import io.glutengo.join.HashJoinStrategy;
import io.glutengo.join.ShuffledHashJoinExecTransformer;
import io.glutengo.join.SortMergeJoinExecTransformer;
import io.glutengo.plan.OffloadRule;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.SmallColumnarToRowExec;
import io.glutengo.project.ProjectExecTransformer;
import io.glutengo.rewrite.BroadcastStrategy;
import io.glutengo.rewrite.Rewrites;
import io.glutengo.rewrite.SmallSideFirst;
import io.glutengo.sample.SampleExecTransformer;
import io.glutengo.scan.FileSourceScanExecTransformer;
import io.glutengo.scan.FilterPushdown;
import io.glutengo.shuffle.ShuffleOffload;
import io.glutengo.sort.ColumnarCollectLimitExec;
import io.glutengo.sort.LimitExecTransformer;
import io.glutengo.sort.SortExecTransformer;
import io.glutengo.sort.TakeOrderedAndProjectExecTransformer;
import io.glutengo.source.LocalTableScanExecTransformer;
import io.glutengo.source.RangeExecTransformer;
import io.glutengo.union.CoalesceExecTransformer;
import io.glutengo.union.SparkUnions;
import io.glutengo.union.UnionExecTransformer;
import io.glutengo.window.WindowExecTransformer;
import io.glutengo.window.WindowGroupLimitExecTransformer;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** All the plugin's planner rules, in the order in which Spark runs them. */
public class GlutenGoExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {

  static final Offloader OFFLOADER =
      new Offloader(
          List.of(
              offload(
                  FileSourceScanExec.class,
                  Settings.FILE_SCAN,
                  FileSourceScanExecTransformer::offload),
              offload(BatchScanExec.class, Settings.BATCH_SCAN, BatchSources::explain),
              offload(
                  InMemoryTableScanExec.class,
                  Settings.TABLE_CACHE,
                  InMemoryTableScanExecTransformer::offload),
              offload(FilterExec.class, Settings.FILTER, FilterPushdown::offload),
              offload(ProjectExec.class, Settings.PROJECT, ProjectExecTransformer::offload),
              offload(ExpandExec.class, Settings.EXPAND, ExpandExecTransformer::offload),
              offload(UnionExec.class, Settings.UNION, UnionExecTransformer::offload),
              offload(GenerateExec.class, Settings.GENERATE, GenerateExecTransformer::offload),
              offload(CoalesceExec.class, Settings.COALESCE, CoalesceExecTransformer::offload),
              offload(RangeExec.class, Settings.RANGE, RangeExecTransformer::offload),
              offload(SampleExec.class, Settings.SAMPLE, SampleExecTransformer::offload),
              offload(CollectLimitExec.class, Settings.LIMIT, ColumnarCollectLimitExec::offload),
              offload(SortExec.class, Settings.SORT, SortExecTransformer::offload),
              offload(TakeOrderedAndProjectExec.class, Settings.SORT, GlutenGoExtensions::topN),
              offload(WindowExec.class, Settings.WINDOW, WindowExecTransformer::offload),
              offload(
                  WindowGroupLimitExec.class,
                  Settings.WINDOW,
                  WindowGroupLimitExecTransformer::offload),
              offload(LocalLimitExec.class, Settings.LIMIT, LimitExecTransformer::offload),
              offload(GlobalLimitExec.class, Settings.LIMIT, LimitExecTransformer::offload),
              offload(
                  HashAggregateExec.class,
                  Settings.HASH_AGGREGATE,
                  HashAggregateExecTransformer::offload),
              offload(
                  ObjectHashAggregateExec.class,
                  Settings.HASH_AGGREGATE,
                  HashAggregateExecTransformer::offload),
              offload(
                  SortAggregateExec.class,
                  Settings.HASH_AGGREGATE,
                  HashAggregateExecTransformer::offload),
              offload(
                  ShuffledHashJoinExec.class,
                  Settings.SHUFFLED_HASH_JOIN,
                  ShuffledHashJoinExecTransformer::offload),
              offload(
                  SortMergeJoinExec.class,
                  Settings.SORT_MERGE_JOIN,
                  SortMergeJoinExecTransformer::offload),
              offload(
                  BroadcastNestedLoopJoinExec.class,
                  Settings.NESTED_LOOP_JOIN,
                  BroadcastNestedLoopJoinExecTransformer::offload),
              offload(
                  CartesianProductExec.class,
                  Settings.NESTED_LOOP_JOIN,
                  CartesianProductExecTransformer::offload),
              offload(ShuffleExchangeExec.class, Settings.SHUFFLE, ShuffleOffload::offload),
              offload(
                  BroadcastExchangeExec.class,
                  Settings.BROADCAST_JOIN,
                  ColumnarBroadcastExchangeExec::offload),
              offload(
                  BroadcastHashJoinExec.class,
                  Settings.BROADCAST_JOIN,
                  BroadcastHashJoinExecTransformer::offload)));

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(Rewrites::install);
    extensions.injectRuntimeOptimizerRule(session -> Rewrites.adaptive());
    extensions.injectPlannerStrategy(BroadcastStrategy::new);
    extensions.injectPlannerStrategy(HashJoinStrategy::new);
    extensions.injectQueryStagePrepRule(
        session ->
            new Pass(
                "OffloadShuffles",
                session,
                plan -> StageFallback.offloadShuffles(plan, OFFLOADER)));
    extensions.injectQueryStagePrepRule(
        session -> new Pass("SmallSideFirst", session, SmallSideFirst::hold));
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return new Pass(
                    "Offload",
                    session,
                    plan -> {
                      Settings.reportUnknown(session.sessionState().conf());
                      return StageFallback.offload(
                          BroadcastPlacement.inPruning(SmallSideFirst.release(plan), OFFLOADER),
                          OFFLOADER);
                    });
              }

              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                return new Pass("FixTransitions", session, GlutenGoExtensions::fixTransitions);
              }
            });
    extensions.injectColumnar(session -> new CacheTransitions());
    return BoxedUnit.UNIT;
  }

  private static <T extends SparkPlan> OffloadRule<T> offload(
      Class<T> sparkNode, Setting<Boolean> enabled, Function<T, SparkPlan> offload) {
    return new OffloadRule<>(sparkNode, enabled, offload);
  }

  private static SparkPlan fixTransitions(SparkPlan plan) {
    SparkPlan fixed = SparkUnions.keepPartitioning(BroadcastPlacement.fixTransitions(plan));
    return SmallColumnarToRowExec.atRoot(
        LocalTableScanExecTransformer.belowNativeNodes(BatchSources.fixTransitions(fixed)));
  }

  private static SparkPlan topN(TakeOrderedAndProjectExec top) {
    return TakeOrderedAndProjectExecTransformer.offload(top, OFFLOADER::offloadNode);
  }

  /** A rewrite of the physical plan that runs while the session has the plugin on. */
  private static final class Pass extends Rule<SparkPlan> {
    private final String name;
    private final SparkSession session;
    private final UnaryOperator<SparkPlan> rewrite;

    Pass(String name, SparkSession session, UnaryOperator<SparkPlan> rewrite) {
      this.name = name;
      this.session = session;
      this.rewrite = rewrite;
    }

    @Override
    public String ruleName() {
      return "io.glutengo." + name;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
      SQLConf conf = session.sessionState().conf();
      return Settings.ENABLED.get(conf) ? rewrite.apply(plan) : plan;
    }
  }
}
