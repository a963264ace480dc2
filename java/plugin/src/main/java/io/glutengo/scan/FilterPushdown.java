package io.glutengo.scan;

import io.glutengo.plan.Scala;
import io.glutengo.project.FilterExecTransformer;
import io.glutengo.substrait.ExpressionTranslator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.NumericType;

/** Moves into a native scan the parts of a filter that it may test early, and on any value. */
public final class FilterPushdown {
  private static final Set<Class<?>> NEVER_FAIL =
      Set.of(
          AttributeReference.class,
          Literal.class,
          ScalarSubquery.class,
          And.class,
          Or.class,
          Not.class,
          IsNull.class,
          IsNotNull.class,
          In.class,
          InSet.class,
          Coalesce.class,
          GetStructField.class,
          Substring.class,
          XxHash64.class,
          BloomFilterMightContain.class);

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
    return neverFails(conjunct) && ExpressionTranslator.jvmExpressions(conjunct).isEmpty();
  }

  private static boolean neverFails(Expression node) {
    return neverFailsItself(node)
        && Scala.list(node.children()).stream().allMatch(FilterPushdown::neverFails);
  }

  private static boolean neverFailsItself(Expression node) {
    if (node instanceof Cast cast) {
      return cast.dataType() instanceof NumericType
          && cast.child().dataType() instanceof NumericType
          && Cast.canUpCast(cast.child().dataType(), cast.dataType());
    }
    if (node instanceof Like like) {
      // Only a misplaced escape makes a pattern invalid.
      return like.right() instanceof Literal pattern
          && String.valueOf(pattern.value()).indexOf(like.escapeChar()) < 0;
    }
    return node instanceof BinaryComparison
        || node instanceof StringPredicate
        || NEVER_FAIL.contains(node.getClass());
  }
}
