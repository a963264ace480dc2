package io.glutengo.aggregate;

import io.glutengo.expand.GroupingSets;
import io.glutengo.plan.Fragment;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** An aggregate's relations: its arguments, the aggregation into buffers, and its results. */
final class AggregateRelation {
  private final Fragment fragment;
  private final BaseAggregateExec aggregate;
  private final List<AggregateExpression> functions;

  AggregateRelation(Fragment fragment, BaseAggregateExec aggregate) {
    this.fragment = fragment;
    this.aggregate = aggregate;
    this.functions = Scala.list(aggregate.aggregateExpressions());
  }

  Rel build() {
    Rel buffers = buffers();
    boolean finishes = functions.stream().anyMatch(Measures::finishes);
    // Spark asks for no distribution only of an aggregate whose groups a later one merges.
    if (!finishes
        && aggregate.requiredChildDistributionExpressions().isEmpty()
        && functions.stream().noneMatch(SerializedBuffers::forbidsFlushing)) {
      buffers = Relations.withOption(buffers, "flushable", true);
    }
    return finishes || functions.isEmpty() ? results(buffers) : buffers;
  }

  private Rel buffers() {
    Optional<GroupingSets> sets = GroupingSets.of(aggregate);
    SparkPlan child = sets.map(GroupingSets::input).orElse(aggregate.child());
    Projection input = fragment.projection(child).withRepeatedPartsOf(unfilteredArguments());
    var rel = AggregateRel.newBuilder();
    var grouping = AggregateRel.Grouping.newBuilder();
    for (Expression key :
        sets.map(GroupingSets::keys).orElse(Scala.expressions(aggregate.groupingExpressions()))) {
      grouping.addExpressionReferences(rel.getGroupingExpressionsCount());
      rel.addGroupingExpressions(Relations.column(input.column(key)));
    }
    var measures = new Measures(fragment, input, child.output().size(), functions);
    functions.forEach(function -> rel.addMeasures(measures.next(function)));
    rel.addGroupings(grouping).setInput(input.relation());
    int bufferColumns = functions.stream().mapToInt(call -> Measures.buffer(call).size()).sum();
    Rel buffers =
        sets.map(each -> each.relation(rel, bufferColumns))
            .orElseGet(() -> Rel.newBuilder().setAggregate(rel).build());
    return Relations.withOption(buffers, "firstComputed", child.output().size());
  }

  /** Spark generates the updates of declarative functions together. */
  private List<Expression> unfilteredArguments() {
    return functions.stream()
        .filter(
            function -> function.mode() instanceof Partial$ || function.mode() instanceof Complete$)
        .filter(
            function ->
                function.filter().isEmpty()
                    && function.aggregateFunction() instanceof DeclarativeAggregate
                    && !Measures.isFolded(function))
        .flatMap(function -> uses(function.aggregateFunction()))
        .toList();
  }

  /** Both updates of a {@code first} that ignores nulls test its argument. */
  private static Stream<Expression> uses(AggregateFunction function) {
    return function instanceof First first && first.ignoreNulls()
        ? Stream.of(first.child(), first.child())
        : Scala.<Expression>list(function.children()).stream();
  }

  private Rel results(Rel buffers) {
    List<Attribute> keys =
        Scala.list(aggregate.groupingExpressions()).stream()
            .map(NamedExpression::toAttribute)
            .toList();
    var columns = new ArrayList<>(keys);
    var values = new ArrayList<Expression>(keys);
    for (AggregateExpression function : functions) {
      if (SerializedBuffers.usedBy(function)) {
        List<Attribute> finished = SerializedBuffers.finished(function);
        columns.addAll(finished);
        values.add(finished.get(0));
        continue;
      }
      // Two functions may share their buffer's attributes, so each gets its own.
      Map<ExprId, Attribute> renamed = new HashMap<>();
      for (Attribute field : Measures.buffer(function)) {
        renamed.put(field.exprId(), Projection.attributeFor(field));
        columns.add(renamed.get(field.exprId()));
      }
      Expression value =
          function.aggregateFunction() instanceof DeclarativeAggregate declared
              ? declared.evaluateExpression()
              : Pivots.result(Measures.buffer(function));
      values.add(
          value.transformUp(
              Scala.rule(e -> e instanceof Attribute a ? renamed.get(a.exprId()) : e)));
    }
    Rel evaluated = new Projection(fragment, buffers, columns).select(values);
    var named = new ArrayList<>(keys);
    named.addAll(Scala.list(aggregate.aggregateAttributes()));
    return new Projection(fragment, evaluated, named)
        .select(Scala.expressions(aggregate.resultExpressions()));
  }
}
