package io.glutengo.cache;

import io.glutengo.plan.Scala;
import io.glutengo.project.ProjectExecTransformer;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Has the engine convert the rows of AQE's last stage, when a cache has asked it for batches.
 * Spark's own conversion lacks some types, and does not bound a batch's bytes. This holds even if
 * the plugin was turned off since, because the cache's format is settled.
 */
public final class CacheTransitions extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return plan instanceof RowToColumnarExec && BlockCacheSerializer.isInstalled(plan.conf())
            ? new ProjectExecTransformer(Scala.<NamedExpression>seq(plan.output()), plan)
            : plan;
      }
    };
  }
}
