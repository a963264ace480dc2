package io.glutengo.plan;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.execution.InSubqueryExec;

/**
 * Puts the values of finished IN subqueries in their place, so that no plan travels with a task.
 */
final class Subqueries {
  private Subqueries() {}

  static Expression withValues(Expression expression) {
    return expression.transformUp(Scala.rule(Subqueries::result));
  }

  private static Expression result(Expression expression) {
    return expression instanceof InSubqueryExec in
        ? new InSet(in.child(), Scala.seq(Arrays.asList(in.values().get())).toSet())
        : expression;
  }
}
