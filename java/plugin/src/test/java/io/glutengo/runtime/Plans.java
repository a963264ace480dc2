package io.glutengo.runtime;

import io.glutengo.plan.Relations;
import io.glutengo.substrait.ExpressionTranslator;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.ExchangeRel;
import io.substrait.proto.Plan;
import io.substrait.proto.ProjectRel;
import io.substrait.proto.ReadRel;
import io.substrait.proto.Rel;
import io.substrait.proto.SortField;
import io.substrait.proto.SortRel;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** Small plans, made without the planner. They read port 0, and exchanges write port 1. */
final class Plans {
  private Plans() {}

  static Rel read(String source, List<DataType> types) {
    var read = ReadRel.newBuilder().setBaseSchema(SubstraitTypes.schema(types));
    read.getNamedTableBuilder().addNames(source);
    return Rel.newBuilder().setRead(read).build();
  }

  static Rel sortedByFirstColumn(Rel input) {
    var key =
        SortField.newBuilder()
            .setExpr(Relations.column(0))
            .setDirection(SortField.SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST);
    return Rel.newBuilder().setSort(SortRel.newBuilder().setInput(input).addSorts(key)).build();
  }

  static Rel written(Rel input) {
    var exchange = ExchangeRel.newBuilder().setInput(input).setPartitionCount(1);
    exchange.getBroadcastBuilder();
    return Relations.withOption(Rel.newBuilder().setExchange(exchange).build(), "port", 1);
  }

  static NativePlan of(Rel root, List<DataType> output, SQLConf conf) {
    return of(root, new ExpressionTranslator(), output, conf);
  }

  /** Returns a plan that yields only the value of an expression bound to the input's columns. */
  static NativePlan projection(Expression expression, List<DataType> input, SQLConf conf) {
    var translator = new ExpressionTranslator();
    var project =
        ProjectRel.newBuilder()
            .setInput(read("batches", input))
            .addExpressions(translator.translate(expression, List.of()));
    Rel root = Relations.emit(Rel.newBuilder().setProject(project).build(), List.of(input.size()));
    return of(root, translator, List.of(expression.dataType()), conf);
  }

  private static NativePlan of(
      Rel root, ExpressionTranslator translator, List<DataType> output, SQLConf conf) {
    var plan = Plan.newBuilder().addAllExtensions(translator.extensions());
    plan.addRelationsBuilder().getRootBuilder().setInput(Relations.withOption(root, "node", 0));
    return new NativePlan(
        plan.build().toByteArray(), translator.catalystExpressions(), output, conf);
  }
}
