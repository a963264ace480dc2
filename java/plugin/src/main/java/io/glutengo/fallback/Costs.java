package io.glutengo.fallback;

import io.glutengo.plan.Scala;
import io.glutengo.substrait.ExpressionTranslator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** Rough prices, in nanoseconds a row. They only have to tell a clear loss from a clear gain. */
final class Costs {
  /** An operator that sorts, or keeps its rows as objects. */
  private static final double HEAVY = 100;

  private static final double UPCALL = 30;

  /** How a node's rows are held. */
  enum Form {
    ROWS,
    SPARK_VECTORS,
    ENGINE
  }

  private Costs() {}

  /** Returns the price of handing a node's output to one that takes another form. */
  static double conversion(SparkPlan node, Form from, Form to) {
    double width = width(node);
    return switch (from) {
      case ROWS -> 10 + 8 * width;
      case SPARK_VECTORS -> to == Form.ENGINE ? 2 * width : width;
      case ENGINE -> 2 + 3 * width;
    };
  }

  /** Returns how much longer Spark takes than the engine, for each row that a node reads. */
  static double gain(SparkPlan node) {
    if (node instanceof FileSourceScanExec
        || node instanceof InMemoryTableScanExec
        || node instanceof TableCacheQueryStageExec) {
      return 8 + 5 * width(node);
    }
    if (node instanceof ProjectExec || node instanceof FilterExec || node instanceof ExpandExec) {
      return Scala.list(node.expressions()).stream().mapToDouble(Costs::gain).sum();
    }
    if (node instanceof HashAggregateExec aggregate) {
      List<Expression> keys = Scala.expressions(aggregate.groupingExpressions());
      return (keys.isEmpty() ? 0 : 15 + 8 * width(keys))
          + Scala.list(aggregate.aggregateExpressions()).stream()
              .mapToDouble(measure -> work(measure.aggregateFunction()))
              .sum();
    }
    if (node instanceof BroadcastHashJoinExec || node instanceof TakeOrderedAndProjectExec) {
      return 15;
    }
    boolean heavy =
        node instanceof SortExec
            || node instanceof BaseAggregateExec
            || node instanceof BaseJoinExec
            || node instanceof WindowExec
            || node instanceof WindowGroupLimitExec;
    return heavy ? HEAVY + 5 * width(node) : 0;
  }

  private static double gain(Expression expression) {
    return work(expression)
        - ExpressionTranslator.jvmExpressions(expression).stream()
            .mapToDouble(onJvm -> UPCALL + ownWork(onJvm))
            .sum();
  }

  private static double work(Expression expression) {
    return ownWork(expression)
        + Scala.list(expression.children()).stream().mapToDouble(Costs::work).sum();
  }

  /** Spark's generated code matches the engine on primitives, and makes objects of the rest. */
  private static double ownWork(Expression expression) {
    if (expression instanceof Alias || expression.children().isEmpty()) {
      return 0;
    }
    boolean primitive =
        Scala.list(expression.children()).stream()
            .map(Expression::dataType)
            .allMatch(type -> UnsafeRow.isFixedLength(type) && !(type instanceof DecimalType));
    return primitive ? 0.5 : 12;
  }

  /** Returns a guess at how many rows a node yields for each that it reads. */
  static double fanOut(SparkPlan node) {
    if (node instanceof BaseAggregateExec aggregate) {
      return aggregate.groupingExpressions().isEmpty() ? 0 : 0.25;
    }
    if (node instanceof ExpandExec expand) {
      return expand.projections().size();
    }
    if (node instanceof LimitExec || node instanceof TakeOrderedAndProjectExec) {
      return 0;
    }
    return node instanceof FilterExec ? 0.5 : 1;
  }

  private static double width(SparkPlan node) {
    return width(Scala.<Expression>list(node.output()));
  }

  private static double width(List<Expression> columns) {
    return columns.stream().map(Expression::dataType).mapToDouble(Costs::width).sum();
  }

  private static double width(DataType type) {
    if (UnsafeRow.isFixedLength(type)) {
      return 1;
    }
    return type instanceof AtomicType ? 3 : 8;
  }
}
