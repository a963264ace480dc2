package io.glutengo.rewrite;

import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;
import scala.collection.Seq;

/** Takes apart and builds Catalyst's logical plans and expressions. */
final class Trees {
  private Trees() {}

  static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.of(and.left(), and.right()).flatMap(part -> conjuncts(part).stream()).toList()
        : List.of(condition);
  }

  static Optional<Expression> allOf(List<Expression> conjuncts) {
    return conjuncts.stream().reduce(And::new);
  }

  static LogicalPlan filter(List<Expression> conjuncts, LogicalPlan input) {
    return allOf(conjuncts).<LogicalPlan>map(all -> new Filter(all, input)).orElse(input);
  }

  static List<Attribute> output(LogicalPlan plan) {
    return Scala.list(plan.output());
  }

  static List<LogicalPlan> children(LogicalPlan plan) {
    return Scala.list(plan.children());
  }

  static List<Expression> expressions(LogicalPlan plan) {
    return Scala.list(plan.expressions());
  }

  /** Returns the columns that some expressions read. */
  static Set<ExprId> references(Collection<? extends Expression> expressions) {
    var ids = new HashSet<ExprId>();
    for (Expression expression : expressions) {
      Scala.iterator(expression.references().iterator()).forEachRemaining(c -> ids.add(c.exprId()));
    }
    return ids;
  }

  static boolean readsOnly(Expression expression, LogicalPlan input) {
    return expression.references().subsetOf(input.outputSet());
  }

  /** Returns a plan with just the wanted ones of its columns. */
  static LogicalPlan keeping(Set<ExprId> wanted, LogicalPlan plan) {
    return select(output(plan).stream().filter(c -> wanted.contains(c.exprId())).toList(), plan);
  }

  static LogicalPlan select(List<Attribute> columns, LogicalPlan plan) {
    if (columns.equals(output(plan))) {
      return plan;
    }
    LogicalPlan input = onlySelects(plan) ? plan.children().head() : plan;
    return new Project(Scala.<NamedExpression>seq(columns), input);
  }

  static boolean onlySelects(LogicalPlan plan) {
    return plan instanceof Project project
        && Scala.list(project.projectList()).stream().allMatch(Attribute.class::isInstance);
  }

  /** Tells whether a plan only picks rows and columns of a table. */
  static boolean isScan(LogicalPlan plan) {
    return plan instanceof LogicalRelation
        || ((plan instanceof Filter || onlySelects(plan)) && isScan(plan.children().head()));
  }

  static Alias alias(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Scala.<String>seqOf(),
        Option.empty(),
        Scala.<String>seqOf());
  }

  /** Returns a value under the name and identity of a column. */
  static NamedExpression as(Expression value, Attribute column) {
    if (value instanceof Attribute same && same.exprId().equals(column.exprId())) {
      return column;
    }
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        Scala.seq(column.qualifier()),
        Option.apply(column.metadata()),
        Scala.<String>seqOf());
  }

  static Expression unnamed(NamedExpression named) {
    return named instanceof Alias alias ? alias.child() : (Expression) named;
  }

  /** Puts other values in the place of some columns. */
  static Expression substitute(Expression expression, Map<ExprId, ? extends Expression> values) {
    return expression.transformUp(
        Scala.rule(
            node ->
                node instanceof Attribute column && values.containsKey(column.exprId())
                    ? values.get(column.exprId())
                    : node));
  }

  /** Returns what each of some named expressions stands for. */
  static Map<ExprId, Expression> definitions(Seq<NamedExpression> named) {
    var values = new HashMap<ExprId, Expression>();
    Scala.list(named).forEach(value -> values.put(value.exprId(), unnamed(value)));
    return values;
  }

  /** Returns the calls of aggregate functions in an aggregate's results. */
  static List<AggregateExpression> calls(Aggregate aggregate) {
    var calls = new ArrayList<AggregateExpression>();
    Scala.expressions(aggregate.aggregateExpressions()).forEach(result -> addCalls(result, calls));
    return calls;
  }

  private static void addCalls(Expression node, List<AggregateExpression> calls) {
    if (node instanceof AggregateExpression call) {
      calls.add(call);
    } else {
      Scala.list(node.children()).forEach(child -> addCalls(child, calls));
    }
  }

  /** Rewrites each call of an aggregate function, and does not look into what takes its place. */
  static Expression mapCalls(Expression node, Function<AggregateExpression, Expression> rewrite) {
    if (node instanceof AggregateExpression call) {
      return rewrite.apply(call);
    }
    List<Expression> children = Scala.list(node.children());
    children.replaceAll(child -> mapCalls(child, rewrite));
    return node.withNewChildren(Scala.seq(children));
  }

  /** Returns an aggregate by copying another, since Spark's versions have other constructors. */
  static Aggregate aggregate(
      Aggregate model,
      List<? extends Expression> keys,
      List<? extends NamedExpression> results,
      LogicalPlan input) {
    Object[] arguments = Scala.arguments(model);
    arguments[0] = Scala.seq(keys);
    arguments[1] = Scala.seq(results);
    arguments[2] = input;
    return (Aggregate) model.makeCopy(arguments);
  }

  static LogicalPlan mapChildren(LogicalPlan plan, UnaryOperator<LogicalPlan> rewrite) {
    return plan.withNewChildren(Scala.seq(children(plan).stream().map(rewrite).toList()));
  }

  /** Rewrites the plan of each subquery in one node's expressions. */
  static LogicalPlan mapSubqueries(LogicalPlan node, UnaryOperator<LogicalPlan> rewrite) {
    if (node.subqueries().isEmpty()) {
      return node;
    }
    return node.transformExpressions(
        Scala.rule(
            expression ->
                expression instanceof ScalarSubquery subquery
                    ? subquery.withNewPlan(rewrite.apply(subquery.plan()))
                    : expression));
  }

  /** Returns a plan's nodes, parents first, with those of its subqueries. */
  static List<LogicalPlan> nodes(LogicalPlan plan) {
    var nodes = new ArrayList<>(List.of(plan));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.addAll(Scala.list(nodes.get(i).subqueries()));
      nodes.addAll(children(nodes.get(i)));
    }
    return nodes;
  }
}
