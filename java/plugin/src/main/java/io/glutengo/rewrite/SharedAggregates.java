package io.glutengo.rewrite;

import io.glutengo.estimate.Estimator;
import io.glutengo.plan.Failures;
import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/**
 * Computes in one pass the aggregates that have the same keys over the same tables, and differ in
 * their functions and filters. Each becomes a view of a copy of one aggregate, whose functions have
 * FILTER clauses. A filter on the keys picks groups instead. Spark then reuses that aggregate's
 * exchange, also across subqueries.
 */
final class SharedAggregates {
  /** Each copy holds the functions of all, so the plan grows with the square of this. */
  private static final int MOST_MEMBERS = 16;

  private static final double MOST_OF_THE_COST = 0.7;
  private static final double PER_SCANNED_VALUE = 4;
  private static final double PER_CALL = 2;
  private static final double PER_GROUP = 100;

  private record Member(Aggregate aggregate, TableJoin input) {}

  private final List<Member> members;
  private final TableJoin input;
  private final Map<Expression, Alias> functions = new LinkedHashMap<>();

  /** Each member's filters that not all have, over the first member's columns. */
  private final List<List<Expression>> ownFilters = new ArrayList<>();

  private final List<Expression> commonFilters;

  private SharedAggregates(List<Member> members) {
    this.members = members;
    input = members.get(0).input;
    commonFilters = new ArrayList<>(input.filters());
    for (Member member : members) {
      Map<ExprId, Attribute> columns = member.input.columnsIn(input);
      var filters = new ArrayList<>(member.input.filters());
      filters.replaceAll(filter -> Trees.substitute(filter, columns));
      commonFilters.removeIf(common -> filters.stream().noneMatch(common::semanticEquals));
      ownFilters.add(filters);
    }
    for (List<Expression> filters : ownFilters) {
      filters.removeIf(filter -> commonFilters.stream().anyMatch(filter::semanticEquals));
    }
  }

  static LogicalPlan apply(LogicalPlan query) {
    if (!SQLConf.get().exchangeReuseEnabled()) {
      return query;
    }
    var alike = new LinkedHashMap<List<Object>, List<Member>>();
    for (LogicalPlan node : Trees.nodes(query)) {
      if (node instanceof Aggregate aggregate && mayBeShared(aggregate)) {
        TableJoin.of(aggregate.child())
            .map(input -> new Member(aggregate, input))
            .ifPresent(m -> alike.computeIfAbsent(identity(m), key -> new ArrayList<>()).add(m));
      }
    }
    var views = new IdentityHashMap<LogicalPlan, LogicalPlan>();
    for (List<Member> all : alike.values()) {
      for (int from = 0; from + 1 < all.size(); from += MOST_MEMBERS) {
        int to = Math.min(all.size(), from + MOST_MEMBERS);
        new SharedAggregates(all.subList(from, to)).addViews(views);
      }
    }
    return views.isEmpty() ? query : replace(query, views);
  }

  private static boolean mayBeShared(Aggregate aggregate) {
    return Estimator.of(aggregate).known()
        && aggregate.subqueries().isEmpty()
        && Scala.list(aggregate.groupingExpressions()).stream()
            .allMatch(key -> key instanceof Attribute && Keys.isPlain(key))
        && Trees.calls(aggregate).stream()
            .allMatch(c -> !c.isDistinct() && (Failures.impossibleIn(c) || failsOnlyAtTheEnd(c)));
  }

  /** The overflow of a decimal sum is a null in its buffer, which fails the result of one group. */
  private static boolean failsOnlyAtTheEnd(AggregateExpression call) {
    return (call.aggregateFunction() instanceof Sum || call.aggregateFunction() instanceof Average)
        && call.dataType() instanceof DecimalType
        && call.filter().isEmpty()
        && Failures.impossibleIn(call.aggregateFunction().children().head());
  }

  private static Set<Expression> fallibleCalls(Member member) {
    return Trees.calls(member.aggregate).stream()
        .filter(call -> !Failures.impossibleIn(call))
        .map(member.input::canonical)
        .collect(Collectors.toSet());
  }

  private static List<Object> identity(Member member) {
    return List.of(
        member.input.identity(),
        fallibleCalls(member),
        Scala.list(member.aggregate.groupingExpressions()).stream()
            .map(member.input::canonical)
            .collect(Collectors.toSet()));
  }

  private static LogicalPlan replace(LogicalPlan plan, Map<LogicalPlan, LogicalPlan> views) {
    if (views.containsKey(plan)) {
      return views.get(plan);
    }
    UnaryOperator<LogicalPlan> below = child -> replace(child, views);
    return Trees.mapSubqueries(Trees.mapChildren(plan, below), below);
  }

  private void addViews(Map<LogicalPlan, LogicalPlan> views) {
    if (!fallibleCalls(members.get(0)).isEmpty() && !oneHasAllGroups()) {
      return;
    }
    var results = new ArrayList<List<NamedExpression>>();
    var presence = new ArrayList<List<Expression>>();
    for (int i = 0; i < members.size(); i++) {
      results.add(results(i));
      presence.add(presence(i));
    }
    Aggregate shared = shared();
    var distinct = new HashMap<LogicalPlan, Aggregate>();
    members.forEach(member -> distinct.put(member.aggregate.canonicalized(), member.aggregate));
    double apart = distinct.values().stream().mapToDouble(one -> cost(one, 1)).sum();
    if (!prunesPartitions() && cost(shared, members.size()) < apart * MOST_OF_THE_COST) {
      for (int i = 0; i < members.size(); i++) {
        LogicalPlan groups = Trees.filter(presence.get(i), shared.clone());
        views.put(members.get(i).aggregate, new Project(Scala.seq(results.get(i)), groups));
      }
    }
  }

  /** Tells whether Spark too would compute each group that the shared aggregate has. */
  private boolean oneHasAllGroups() {
    return ownFilters.stream().anyMatch(List::isEmpty)
        && ownFilters.stream().flatMap(List::stream).allMatch(this::picksGroups);
  }

  private boolean picksGroups(Expression filter) {
    return !keys().isEmpty()
        && Trees.references(keys()).containsAll(Trees.references(List.of(filter)));
  }

  private List<NamedExpression> results(int index) {
    Member member = members.get(index);
    Map<ExprId, Attribute> columns = member.input.columnsIn(input);
    var results = new ArrayList<NamedExpression>();
    for (NamedExpression result : Scala.list(member.aggregate.aggregateExpressions())) {
      Expression value = Trees.substitute(Trees.unnamed(result), columns);
      results.add(
          Trees.as(Trees.mapCalls(value, call -> filtered(call, index)), result.toAttribute()));
    }
    return results;
  }

  /** A member has a group only if one of the group's rows passes its own filters. */
  private List<Expression> presence(int index) {
    var tests = new ArrayList<>(ownFilters.get(index));
    if (tests.removeIf(filter -> !picksGroups(filter)) && !keys().isEmpty()) {
      var rows = new Count(Scala.<Expression>seqOf(new Literal(1, DataTypes.IntegerType)));
      Expression count = filtered(rows.toAggregateExpression(), index);
      tests.add(new GreaterThan(count, new Literal(0L, DataTypes.LongType)));
    }
    return tests;
  }

  private Attribute filtered(AggregateExpression call, int index) {
    var conjuncts = new ArrayList<>(ownFilters.get(index));
    conjuncts.removeIf(this::picksGroups);
    Scala.optional(call.filter()).ifPresent(conjuncts::add);
    var shared =
        new AggregateExpression(
            call.aggregateFunction(),
            call.mode(),
            false,
            Option.apply(Trees.allOf(conjuncts).orElse(null)),
            NamedExpression.newExprId());
    String name = "shared_" + call.aggregateFunction().prettyName();
    return functions
        .computeIfAbsent(shared.canonicalized(), key -> Trees.alias(shared, name))
        .toAttribute();
  }

  private List<Expression> keys() {
    return Scala.list(members.get(0).aggregate.groupingExpressions());
  }

  /** Each table keeps the rows that any member wants of it. */
  private Aggregate shared() {
    var filters = new ArrayList<>(commonFilters);
    for (LogicalRelation table : input.tables()) {
      List<Optional<Expression>> each =
          ownFilters.stream().map(own -> Trees.allOf(TableJoin.on(table, own))).distinct().toList();
      if (each.stream().allMatch(Optional::isPresent)) {
        filters.add(each.stream().map(Optional::orElseThrow).reduce(Or::new).orElseThrow());
      }
    }
    var results = new ArrayList<Expression>(keys());
    results.addAll(functions.values());
    return Trees.aggregate(
        members.get(0).aggregate,
        keys(),
        results.stream().map(NamedExpression.class::cast).toList(),
        input.build(filters, Trees.references(results)));
  }

  /** Members that read other partitions have no scan in common. */
  private boolean prunesPartitions() {
    Set<ExprId> filtered = Trees.references(ownFilters.stream().flatMap(List::stream).toList());
    for (LogicalRelation table : input.tables()) {
      List<String> keys = List.of(((HadoopFsRelation) table.relation()).partitionSchema().names());
      if (Trees.output(table).stream()
          .anyMatch(column -> keys.contains(column.name()) && filtered.contains(column.exprId()))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Prices an aggregate in rough nanoseconds. Its groups are written once, and read by each use.
   */
  private static double cost(Aggregate aggregate, int uses) {
    List<LogicalPlan> nodes = Trees.nodes(aggregate);
    Set<ExprId> read =
        Trees.references(
            nodes.stream()
                .filter(node -> !(node instanceof LogicalRelation))
                .flatMap(node -> Trees.expressions(node).stream())
                .toList());
    double cost = 0;
    for (LogicalPlan node : nodes) {
      if (node instanceof LogicalRelation) {
        long columns = Trees.output(node).stream().filter(c -> read.contains(c.exprId())).count();
        cost += Estimator.of(node).rows() * columns * PER_SCANNED_VALUE;
      }
    }
    double perRow = Trees.calls(aggregate).size() * PER_CALL;
    return cost
        + Estimator.of(aggregate.child()).rows() * perRow
        + Estimator.of(aggregate).rows() * (PER_GROUP + perRow) * (1 + uses) / 2;
  }
}
