package io.glutengo.window;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.sort.SortRelations;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.ConsistentPartitionWindowRel;
import io.substrait.proto.ConsistentPartitionWindowRel.WindowRelFunction;
import io.substrait.proto.FilterRel;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.Seq;

/** Window relations on top of each other, all with the same keys. Each adds its calls' columns. */
final class WindowStack {
  /** A function of the capability table, the columns that it reads, and those that it adds. */
  record Call(WindowRelFunction function, List<Expression> arguments, List<Attribute> output) {}

  private final Fragment fragment;
  private final ConsistentPartitionWindowRel keys;
  private final List<Attribute> columns;
  private Rel top;

  WindowStack(Fragment fragment, SparkPlan child, Seq<Expression> partition, Seq<SortOrder> order) {
    Projection input = fragment.projection(child);
    var window = ConsistentPartitionWindowRel.newBuilder();
    Scala.list(partition)
        .forEach(key -> window.addPartitionExpressions(Relations.column(input.column(key))));
    this.fragment = fragment;
    this.keys = window.addAllSorts(SortRelations.fields(input, order)).build();
    this.columns = new ArrayList<>(input.attributes());
    this.top = input.relation();
  }

  /** Returns the call of a function that ranks by the keys alone. */
  Call ranking(Expression function) {
    return new Call(
        fragment.translator().window(function).build(),
        List.of(),
        List.of(Projection.attributeFor(function)));
  }

  void add(Frame frame, List<Call> calls) {
    Projection input = projection();
    var window = keys.toBuilder();
    var added = new ArrayList<Attribute>();
    for (Call call : calls) {
      WindowRelFunction.Builder function =
          call.function().toBuilder()
              .setBoundsType(frame.type())
              .setLowerBound(frame.lower())
              .setUpperBound(frame.upper())
              .setOutputType(SubstraitTypes.struct(Relations.types(call.output())));
      for (Expression argument : call.arguments()) {
        function.addArgumentsBuilder().setValue(Relations.column(input.column(argument)));
      }
      window.addWindowFunctions(function);
      added.addAll(call.output());
    }
    var edges = new LinkedHashMap<String, Integer>();
    if (frame.lowerValue() != null) {
      edges.put("lowerColumn", input.column(frame.lowerValue()));
    }
    if (frame.upperValue() != null) {
      edges.put("upperColumn", input.column(frame.upperValue()));
    }
    top = Rel.newBuilder().setWindow(window.setInput(input.relation())).build();
    edges.forEach((option, column) -> top = Relations.withOption(top, option, column));
    IntStream kept =
        IntStream.concat(
            IntStream.range(0, columns.size()),
            IntStream.range(input.width(), input.width() + added.size()));
    top = Relations.emit(top, kept.boxed().toList());
    columns.addAll(added);
  }

  void filter(Expression condition) {
    var filter =
        FilterRel.newBuilder().setInput(top).setCondition(fragment.expression(condition, columns));
    top = Rel.newBuilder().setFilter(filter).build();
  }

  Rel select(List<? extends Expression> expressions) {
    return projection().select(expressions);
  }

  private Projection projection() {
    return new Projection(fragment, top, List.copyOf(columns));
  }
}
