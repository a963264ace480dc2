package io.glutengo.rewrite;

import io.glutengo.plan.Failures;
import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Tables, joined and filtered by conditions that cannot fail. */
record TableJoin(JoinGraph graph, List<LogicalRelation> tables, List<Expression> filters) {

  static Optional<TableJoin> of(LogicalPlan plan) {
    var graph = new JoinGraph(plan, join -> true);
    var tables = new ArrayList<LogicalRelation>();
    var filters = new ArrayList<Expression>();
    for (LogicalPlan input : graph.inputs) {
      while (Trees.onlySelects(input) || input instanceof Filter) {
        if (input instanceof Filter filter) {
          filters.addAll(Trees.conjuncts(filter.condition()));
        }
        input = input.children().head();
      }
      if (!(input instanceof LogicalRelation table)) {
        return Optional.empty();
      }
      tables.add(table);
    }
    boolean plain =
        filters.stream()
            .allMatch(f -> Failures.impossibleIn(f) && !SubqueryExpression.hasSubquery(f));
    var join = new TableJoin(graph, tables, filters);
    boolean distinct = Trees.references(join.columns()).size() == join.columns().size();
    return plain && distinct && graph.isUsable() ? Optional.of(join) : Optional.empty();
  }

  List<Attribute> columns() {
    return tables.stream().flatMap(table -> Trees.output(table).stream()).toList();
  }

  /** Returns an expression in a form that is equal for the same one over the same tables. */
  Expression canonical(Expression expression) {
    return QueryPlan.normalizeExpressions(
        expression, package$.MODULE$.AttributeSeq(Scala.seq(columns())));
  }

  /** Returns what two must have in common to differ only in their filters. */
  List<Object> identity() {
    return List.of(
        tables.stream().map(LogicalPlan::canonicalized).toList(),
        graph.conditions.stream().map(this::canonical).collect(Collectors.toSet()));
  }

  /** Returns the columns of another over the same tables, for each of this one's. */
  Map<ExprId, Attribute> columnsIn(TableJoin other) {
    List<Attribute> theirs = other.columns();
    var same = new HashMap<ExprId, Attribute>();
    columns().forEach(column -> same.put(column.exprId(), theirs.get(same.size())));
    return same;
  }

  /** Returns the same joins under other filters, each of one table. */
  LogicalPlan build(List<Expression> conjuncts, Set<ExprId> wanted) {
    List<LogicalPlan> inputs =
        tables.stream().map(table -> Trees.filter(on(table, conjuncts), table)).toList();
    List<Attribute> output = columns().stream().filter(c -> wanted.contains(c.exprId())).toList();
    return graph.build(graph.shape, inputs, output);
  }

  static List<Expression> on(LogicalRelation table, List<Expression> conjuncts) {
    return conjuncts.stream().filter(conjunct -> Trees.readsOnly(conjunct, table)).toList();
  }
}
