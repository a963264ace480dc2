package io.glutengo.scan;

import io.glutengo.plan.Failures;
import io.glutengo.project.FilterExecTransformer;
import io.glutengo.substrait.ExpressionTranslator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Moves into a native scan the parts of a filter that it may test early, and on any value. */
public final class FilterPushdown {
  private FilterPushdown() {}

  /** Offloads a filter, and leaves above a native scan only what the scan cannot take. */
  public static SparkPlan offload(FilterExec filter) {
    SparkPlan whole = FilterExecTransformer.offload(filter);
    if (!(filter.child() instanceof FileSourceScanExecTransformer scan)
        || !filter.condition().deterministic()) {
      return whole;
    }
    Map<Boolean, List<Expression>> byMovability =
        conjuncts(filter.condition()).collect(Collectors.partitioningBy(FilterPushdown::isMovable));
    SparkPlan filtered = scan.withConditions(byMovability.get(true));
    List<Expression> rest = byMovability.get(false);
    if (rest.isEmpty()) {
      return filtered;
    }
    filtered.copyTagsFrom(scan);
    return new FilterExecTransformer(rest.stream().reduce(And::new).orElseThrow(), filtered);
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
        : Stream.of(condition);
  }

  private static boolean isMovable(Expression conjunct) {
    return Failures.impossibleIn(conjunct)
        && ExpressionTranslator.jvmExpressions(conjunct).isEmpty();
  }
}
