package io.glutengo.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.collection.Iterable;

/** Reads Spark's plans. */
final class Plans {
  private static final int MAX_FIELDS_SHOWN = 25;

  private Plans() {}

  /**
   * The output columns that an analyzed query orders by. If a key is not an output column, ties
   * cannot be seen in the answer, so every column counts; {@link #withSortKeys} reveals them.
   */
  static List<Integer> sortColumns(LogicalPlan query) {
    List<Attribute> output = list(query.output());
    List<Integer> all = IntStream.range(0, output.size()).boxed().toList();
    List<Integer> columns = new ArrayList<>();
    for (SortOrder order : finalOrder(query)) {
      Expression key = order.child();
      List<Integer> same = all.stream().filter(i -> output.get(i).semanticEquals(key)).toList();
      if (same.isEmpty()) {
        return all;
      }
      columns.addAll(same);
    }
    return columns;
  }

  /** An analyzed query with one more output column for each key that it orders by. */
  static LogicalPlan withSortKeys(LogicalPlan query) {
    if (finalOrder(query).isEmpty()) {
      return query;
    }
    if (query instanceof WithCTE with) {
      return new WithCTE(withSortKeys(with.plan()), with.cteDefs());
    }
    LogicalPlan input = query.children().head();
    List<NamedExpression> columns = new ArrayList<>();
    if (query instanceof Sort sort) {
      columns.addAll(list(sort.output()));
      list(sort.order()).forEach(order -> columns.add(named(order.child())));
      return new Project(seq(columns), sort);
    }
    LogicalPlan widened = withSortKeys(input);
    if (query instanceof Project project) {
      columns.addAll(list(project.projectList()));
      list(widened.output()).stream().skip(input.output().size()).forEach(columns::add);
      return new Project(seq(columns), widened);
    }
    return query.withNewChildren(seq(List.of(widened)));
  }

  private static Alias named(Expression key) {
    return new Alias(
        key,
        "sort_key",
        NamedExpression.newExprId(),
        seq(List.of()),
        Option.empty(),
        seq(List.of()));
  }

  private static <T> scala.collection.immutable.List<T> seq(List<T> items) {
    scala.collection.immutable.List<T> seq = scala.collection.immutable.List$.MODULE$.empty();
    for (int i = items.size() - 1; i >= 0; i--) {
      seq = seq.$colon$colon(items.get(i));
    }
    return seq;
  }

  private static List<SortOrder> finalOrder(LogicalPlan plan) {
    if (plan instanceof Sort sort) {
      return list(sort.order());
    }
    if (plan instanceof WithCTE with) {
      return finalOrder(with.plan());
    }
    if (plan instanceof GlobalLimit || plan instanceof LocalLimit || plan instanceof Project) {
      return finalOrder(plan.children().head());
    }
    return List.of();
  }

  static boolean anyNodeNamed(SparkPlan plan, String prefix) {
    return plan.nodeName().startsWith(prefix)
        || inputs(plan).stream().anyMatch(input -> anyNodeNamed(input, prefix));
  }

  /** The bytes that the nodes spilled whose names contain the text. */
  static long spilledBytes(SparkPlan plan, String name) {
    Option<SQLMetric> spill = plan.metrics().get("spillSize");
    long own = plan.nodeName().contains(name) && spill.isDefined() ? spill.get().value() : 0;
    return Math.max(own, 0)
        + inputs(plan).stream().mapToLong(input -> spilledBytes(input, name)).sum();
  }

  /** The plan as it finally ran, subqueries included, with each node's metrics beneath it. */
  static String describe(SparkPlan plan) {
    StringBuilder text = new StringBuilder();
    describe(plan, "", text);
    return text.toString();
  }

  private static void describe(SparkPlan node, String indent, StringBuilder text) {
    text.append(indent).append(node.simpleString(MAX_FIELDS_SHOWN).strip()).append('\n');
    String metrics =
        list(node.metrics()).stream()
            .filter(metric -> metric._2().value() > 0)
            .sorted(Comparator.comparing(metric -> metric._1()))
            .map(metric -> metric._1() + "=" + format(metric._2()))
            .collect(Collectors.joining(", "));
    if (!metrics.isEmpty()) {
      text.append(indent).append("| ").append(metrics).append('\n');
    }
    inputs(node).forEach(input -> describe(input, indent + "  ", text));
  }

  private static String format(SQLMetric metric) {
    long value = metric.value();
    return switch (metric.metricType()) {
      case "size" -> "%.1f MiB".formatted(value / (double) (1 << 20));
      case "timing" -> value + " ms";
      case "nsTiming" -> value / 1_000_000 + " ms";
      default -> Long.toString(value);
    };
  }

  private static List<SparkPlan> inputs(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return List.of(adaptive.executedPlan());
    }
    if (node instanceof QueryStageExec stage) {
      return List.of(stage.plan());
    }
    List<SparkPlan> inputs = list(node.children());
    inputs.addAll(list(node.subqueries()));
    return inputs;
  }

  static <T> List<T> list(Iterable<T> items) {
    List<T> list = new ArrayList<>();
    items.foreach(list::add);
    return list;
  }
}
