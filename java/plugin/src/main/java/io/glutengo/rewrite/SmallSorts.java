package io.glutengo.rewrite;

import io.glutengo.plan.Scala;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Sorts a query's result in the task that computes it, if it comes from a shuffle that AQE would
 * read in one task anyway. That spares a job that samples the rows, and one that shuffles them.
 */
final class SmallSorts {
  /** Spark turns this off for a plan that it caches. */
  private static final String LAST_STAGE_MAY_CHANGE =
      "spark.sql.adaptive.applyFinalStageShuffleOptimizations";

  private SmallSorts() {}

  static LogicalPlan apply(LogicalPlan query) {
    if (Trees.onlySelects(query)) {
      return Trees.mapChildren(query, SmallSorts::apply);
    }
    SQLConf conf = SQLConf.get();
    return query instanceof Sort sort
            && sort.global()
            && conf.coalesceShufflePartitionsEnabled()
            && conf.getConf(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_NUM()).isEmpty()
            && Boolean.parseBoolean(conf.getConfString(LAST_STAGE_MAY_CHANGE, "true").strip())
            && !Rewrites.seesPartitionsOrDroppedRows(sort)
            && isSmall(sort.child())
        ? Trees.mapChildren(sort, rows -> new Repartition(1, false, rows))
        : query;
  }

  private static boolean isSmall(LogicalPlan plan) {
    if (plan instanceof LogicalQueryStage stage) {
      return isSmall(stage.physicalPlan());
    }
    return (plan instanceof Project || plan instanceof Filter || plan instanceof Window)
        && !Rewrites.seesPartitionsOrDroppedRows(plan)
        && isSmall(plan.children().head());
  }

  /** Looks below the last steps of an aggregate. A shuffle that the user asked for never counts. */
  private static boolean isSmall(SparkPlan plan) {
    if (plan instanceof ShuffleQueryStageExec stage) {
      long onePartition =
          (Long) SQLConf.get().getConf(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_SIZE());
      return stage.shuffle().shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
          && stage.outputPartitioning() instanceof HashPartitioning
          && Scala.optional(stage.computeStats())
              .filter(measured -> measured.sizeInBytes().toDouble() < onePartition)
              .isPresent();
    }
    return plan instanceof BaseAggregateExec
        && plan.deterministic()
        && isSmall(plan.children().head());
  }
}
