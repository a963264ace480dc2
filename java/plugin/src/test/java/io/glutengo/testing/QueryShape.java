package io.glutengo.testing;

import io.glutengo.plan.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * How much of its answer a query leaves open.
 *
 * @param candidates the query with no last LIMIT or OFFSET, and its sort keys as further columns
 */
record QueryShape(LogicalPlan candidates, boolean ordered, boolean limited, int offset) {

  static QueryShape of(LogicalPlan plan) {
    if (plan instanceof SubqueryAlias alias) {
      return of(alias.child());
    } else if (plan instanceof WithCTE with) {
      return of(with.plan()).under(inner -> new WithCTE(inner, with.cteDefs()));
    } else if (plan instanceof GlobalLimit global && global.child() instanceof LocalLimit local) {
      return of(local.child()).limitedFrom(0);
    } else if (plan instanceof Offset skip) {
      return of(skip.child()).limitedFrom((Integer) skip.offsetExpr().eval(null));
    } else if (plan instanceof Sort sort && sort.global()) {
      return sorted(sort, Scala.list(sort.output()));
    } else if (plan instanceof Project project
        && project.child() instanceof Sort sort
        && sort.global()) {
      return sorted(sort, Scala.list(project.projectList()));
    }
    return new QueryShape(plan, false, false, 0);
  }

  private static QueryShape sorted(Sort sort, List<NamedExpression> columns) {
    for (SortOrder key : Scala.list(sort.order())) {
      columns.add(new UnresolvedAlias(key.child(), Option.empty()));
    }
    return new QueryShape(new Project(Scala.seq(columns), sort), true, false, 0);
  }

  private QueryShape under(UnaryOperator<LogicalPlan> parent) {
    return new QueryShape(parent.apply(candidates), ordered, limited, offset);
  }

  private QueryShape limitedFrom(int skipped) {
    return new QueryShape(candidates, ordered, true, offset + skipped);
  }

  /** Tells whether the last digits of a query's floats may depend on the order of rows. */
  static boolean aggregatesFloats(LogicalPlan plan) {
    return plan.exists(
        node -> node.expressions().exists(root -> root.exists(QueryShape::aggregatesFloats)));
  }

  private static boolean aggregatesFloats(Expression expression) {
    if (expression instanceof SubqueryExpression subquery) {
      return aggregatesFloats(subquery.plan());
    }
    return expression instanceof AggregateFunction
        && List.of(DataTypes.DoubleType, DataTypes.FloatType).contains(expression.dataType());
  }
}
