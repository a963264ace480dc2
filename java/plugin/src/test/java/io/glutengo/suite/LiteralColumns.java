package io.glutengo.suite;

import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.CommandExecutionMode;
import scala.util.Try$;

/** Moves the operands of a SELECT with no FROM into a table, so that they reach the kernels. */
final class LiteralColumns {
  private final List<String> names = new ArrayList<>();
  private final List<Expression> values = new ArrayList<>();

  private LiteralColumns() {}

  /** Returns any other query as it is, and also one whose functions demand constants. */
  static LogicalPlan rewrite(SparkSession spark, LogicalPlan query) {
    if (!(query instanceof Project project && project.child() instanceof OneRowRelation)) {
      return query;
    }
    var columns = new LiteralColumns();
    List<NamedExpression> items =
        Scala.expressions(project.projectList()).stream()
            .map(item -> (NamedExpression) columns.replaceOperands(item))
            .toList();
    if (columns.names.isEmpty()) {
      return query;
    }
    var table =
        new UnresolvedInlineTable(Scala.seq(columns.names), Scala.seqOf(Scala.seq(columns.values)));
    var rewritten = new Project(Scala.seq(items), table);
    return Try$.MODULE$
        .apply(
            () ->
                spark.sessionState().executePlan(rewritten, CommandExecutionMode.ALL()).analyzed())
        .getOrElse(() -> query);
  }

  private Expression replaceOperands(Expression parent) {
    var children = new ArrayList<Expression>();
    for (Expression child : Scala.list(parent.children())) {
      if (child instanceof Literal && (children.isEmpty() || parent instanceof BinaryOperator)) {
        String name = "operand" + names.size();
        names.add(name);
        values.add(child);
        children.add(UnresolvedAttribute.quoted(name));
      } else {
        children.add(replaceOperands(child));
      }
    }
    return parent.withNewChildren(Scala.seq(children));
  }
}
