package io.glutengo.expand;

import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/**
 * An expansion as the aggregate above it sees it, if it only makes grouping sets.
 *
 * @param keys the aggregate's keys but for the grouping id, over the expansion's input
 * @param sets for each projection, the positions of the keys that it has
 * @param idPosition where the grouping id is among the aggregate's keys
 */
public record GroupingSets(
    SparkPlan input,
    List<Expression> keys,
    List<List<Integer>> sets,
    List<Long> ids,
    int idPosition) {

  /** Each set has a hash table of its own. */
  private static final int MOST_SETS = 64;

  /** Returns the sets that the engine makes for an aggregate, in place of the node below it. */
  public static Optional<GroupingSets> of(BaseAggregateExec aggregate) {
    return aggregate.child() instanceof ExpandExecTransformer expand && expand.isReaggregated()
        ? find(expand, aggregate)
        : Optional.empty();
  }

  static Optional<GroupingSets> find(ExpandExecTransformer expand, BaseAggregateExec aggregate) {
    List<List<Expression>> rows = expand.values();
    var columns = new HashMap<ExprId, List<Expression>>();
    for (int i = 0; i < expand.output().size(); i++) {
      int column = i;
      columns.put(
          expand.output().apply(i).exprId(), rows.stream().map(row -> row.get(column)).toList());
    }
    boolean readsInput =
        Scala.list(aggregate.aggregateExpressions()).stream()
            .flatMap(call -> Scala.list(call.references().toSeq()).stream())
            .allMatch(
                column ->
                    columns.getOrDefault(column.exprId(), List.of()).stream()
                        .allMatch(column::semanticEquals));

    var keys = new ArrayList<Expression>();
    List<List<Integer>> sets = rows.stream().<List<Integer>>map(row -> new ArrayList<>()).toList();
    List<Long> ids = List.of();
    int idPosition = 0;
    for (NamedExpression key : Scala.list(aggregate.groupingExpressions())) {
      List<Expression> values = key instanceof Attribute ? columns.get(key.exprId()) : List.of();
      List<Expression> sources = values.stream().filter(v -> !isNull(v)).distinct().toList();
      if (sources.size() == 1 && sources.get(0) instanceof Attribute) {
        IntStream.range(0, rows.size())
            .filter(row -> !isNull(values.get(row)))
            .forEach(row -> sets.get(row).add(keys.size()));
        keys.add(sources.get(0));
      } else if (ids.isEmpty()
          && !values.isEmpty()
          && values.stream().allMatch(GroupingSets::isId)) {
        ids = values.stream().map(value -> (Long) ((Literal) value).value()).toList();
        idPosition = keys.size();
      } else {
        return Optional.empty();
      }
    }
    boolean fits =
        readsInput
            && !ids.isEmpty()
            && sets.size() > 1
            && sets.size() <= MOST_SETS
            && new HashSet<>(sets).size() == sets.size();
    return fits
        ? Optional.of(new GroupingSets(expand.children().head(), keys, sets, ids, idPosition))
        : Optional.empty();
  }

  private static boolean isNull(Expression value) {
    return value instanceof Literal literal && literal.value() == null;
  }

  private static boolean isId(Expression value) {
    return value instanceof Literal literal && literal.value() instanceof Long;
  }

  /** Turns an aggregate by all the keys into one by each set, with the columns in Spark's order. */
  public Rel relation(AggregateRel.Builder aggregate, int bufferColumns) {
    aggregate.clearGroupings();
    sets.forEach(set -> aggregate.addGroupingsBuilder().addAllExpressionReferences(set));
    int id = keys.size() + bufferColumns;
    var order = new ArrayList<>(IntStream.range(0, id).boxed().toList());
    order.add(idPosition, id);
    String list = ids.stream().map(String::valueOf).collect(Collectors.joining(","));
    Rel rel = Rel.newBuilder().setAggregate(aggregate).build();
    return Relations.emit(Relations.withOption(rel, "setIds", list), order);
  }
}
