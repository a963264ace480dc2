package io.glutengo.substrait;

import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.TaggingExpression;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Walks Catalyst's expression trees and reduces them to what the engine has words for. */
final class Catalyst {
  private Catalyst() {}

  static List<Expression> children(Expression parent) {
    return Scala.list(parent.children());
  }

  static Expression withChildren(Expression parent, List<Expression> children) {
    return parent.withNewChildren(Scala.seq(children));
  }

  /** Returns the object that a call invokes, if that is a constant such as Spark's evaluators. */
  static Optional<Object> invoked(Expression call) {
    return call instanceof Invoke invoke
            && invoke.targetObject() instanceof Literal target
            && target.dataType() instanceof ObjectType
        ? Optional.ofNullable(target.value())
        : Optional.empty();
  }

  /** Returns the children whose values a kernel takes. */
  static List<Expression> arguments(Expression call) {
    if (addsCalendarLiteral(call)) {
      return children(call).subList(0, 1);
    }
    return children(isCheckedColumn(call) ? call.children().head() : call).stream()
        .skip(invoked(call).isPresent() ? 1 : 0)
        .filter(child -> !(child instanceof LambdaFunction))
        .toList();
  }

  /** Returns the lambdas of a higher-order function, which are its last children. */
  static List<LambdaFunction> lambdas(Expression call) {
    return children(call).stream()
        .filter(LambdaFunction.class::isInstance)
        .map(LambdaFunction.class::cast)
        .toList();
  }

  static Expression withArguments(Expression call, List<Expression> arguments) {
    List<Expression> children = new ArrayList<>(arguments);
    if (invoked(call).isPresent()) {
      children.add(0, call.children().head());
    } else if (addsCalendarLiteral(call)) {
      children.add(call.children().last());
    } else if (isCheckedColumn(call)) {
      children.set(0, withChildren(call.children().head(), arguments));
    }
    children.addAll(lambdas(call));
    return withChildren(call, children);
  }

  /**
   * An insert's check replaces any arithmetic error below it, so its kernel is the cast's, and
   * takes only a column.
   */
  static boolean isCheckedColumn(Expression call) {
    return call instanceof CheckOverflowInTableInsert check
        && check.child() instanceof Cast cast
        && isColumn(cast.child());
  }

  /** The engine has no type for a calendar interval, so kernels read such a literal as options. */
  private static boolean addsCalendarLiteral(Expression call) {
    return call instanceof TimeZoneAwareExpression
        && call.children().size() == 2
        && call.children().last() instanceof Literal interval
        && interval.value() instanceof CalendarInterval;
  }

  static Expression mapChildren(Expression parent, UnaryOperator<Expression> change) {
    return withChildren(parent, children(parent).stream().map(change).toList());
  }

  /** Returns an expression and all below it. */
  static Stream<Expression> tree(Expression root) {
    List<Expression> nodes = new ArrayList<>(List.of(root));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.addAll(children(nodes.get(i)));
    }
    return nodes.stream();
  }

  static boolean isColumn(Expression expression) {
    return expression instanceof Attribute || expression instanceof BoundReference;
  }

  /** Returns whether an expression is a literal by the time that its stage runs. */
  static boolean becomesLiteral(Expression expression) {
    Expression core = unwrap(expression);
    // Spark merges subqueries over one table into one that gives a struct.
    if (core instanceof GetStructField field) {
      return becomesLiteral(field.child());
    }
    return core instanceof ScalarSubquery || (core.children().isEmpty() && core.foldable());
  }

  /** Strips the wrappers that change no value, and spells a set as the list that it came from. */
  static Expression unwrap(Expression expression) {
    if (expression instanceof Alias
        || expression instanceof TaggingExpression
        || expression instanceof DynamicPruningExpression) {
      return unwrap(expression.children().head());
    } else if (expression instanceof RuntimeReplaceable replaceable) {
      return unwrap(replaceable.replacement());
    } else if (expression instanceof InSet set && set.hset().nonEmpty()) {
      List<Expression> values = new ArrayList<>();
      for (Object value : Scala.list(set.hset().toSeq())) {
        values.add(new Literal(value, set.child().dataType()));
      }
      return new In(set.child(), Scala.seq(values));
    }
    return expression;
  }

  /** Replaces finished scalar subqueries by their values, and folds what that makes constant. */
  static Expression inlineSubqueries(Expression expression) {
    if (expression instanceof ScalarSubquery) {
      return evaluated(expression);
    }
    Expression inlined = mapChildren(expression, Catalyst::inlineSubqueries);
    if (inlined.fastEquals(expression) || !inlined.foldable()) {
      return inlined;
    }
    try {
      return evaluated(inlined);
    } catch (RuntimeException failure) {
      // It fails again, and is raised, only if a row needs its value.
      return inlined;
    }
  }

  static Literal evaluated(Expression constant) {
    return new Literal(constant.eval(InternalRow.empty()), constant.dataType());
  }
}
