package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.substrait.ExpressionTranslator;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A call of a function that the engine lacks, for which it hands each group's rows to Spark. */
public final class FoldedCall {
  private final AggregateFunction function;
  private final boolean merges;
  private final boolean finishes;

  /** The arguments that the engine computes. Spark computes the others from their columns. */
  private final List<Expression> computed;

  private final List<Expression> input = new ArrayList<>();
  private final BoundFunction bound;

  /** Binds a function whose subqueries have run. */
  public FoldedCall(AggregateFunction function, boolean merges, boolean finishes) {
    this.function = function;
    this.merges = merges;
    this.finishes = finishes;
    this.computed = merges ? List.of() : computedArguments(function);
    if (merges) {
      input.addAll(Scala.<Expression>list(function.inputAggBufferAttributes()));
    }
    this.bound =
        function instanceof DeclarativeAggregate declared ? declarative(declared) : imperative();
    if (input.isEmpty()) {
      input.add(new Literal(0, DataTypes.IntegerType));
    }
  }

  public static void requireSupported(AggregateFunction function, boolean finishes) {
    if (!(function instanceof DeclarativeAggregate || function instanceof ImperativeAggregate)) {
      throw new StaysOnSpark(function.prettyName() + " cannot be computed a row at a time");
    }
    DataType answer = DataTypes.createArrayType(output(function, finishes));
    if (!SubstraitTypes.isSupported(answer)) {
      throw new StaysOnSpark(SubstraitTypes.objection(answer));
    }
  }

  private static StructType output(AggregateFunction function, boolean finishes) {
    return finishes
        ? new StructType().add("result", function.dataType())
        : function.aggBufferSchema().asNullable();
  }

  /**
   * Returns the arguments that have kernels and that Spark computes on every row. A computed array
   * or struct is not among them, as it hashes otherwise than one that is read from a row.
   */
  private static List<Expression> computedArguments(AggregateFunction function) {
    List<Expression> children = Scala.list(function.children());
    boolean computesFirst = function instanceof ImperativeAggregate || children.size() == 1;
    return children.stream()
        .limit(function instanceof UserDefinedExpression ? children.size() : computesFirst ? 1 : 0)
        .filter(child -> !child.foldable() && child.dataType() instanceof AtomicType)
        .filter(child -> ExpressionTranslator.whyUnsupported(child).isEmpty())
        .filter(child -> ExpressionTranslator.jvmExpressions(child).isEmpty())
        .toList();
  }

  /** Returns what the engine passes for each row, unless the call merges buffers. */
  public List<Expression> arguments() {
    return List.copyOf(input);
  }

  /** Returns the option that numbers the call's expression. */
  public FunctionOption option(ExpressionTranslator translator) {
    List<DataType> types = input.stream().map(Expression::dataType).toList();
    return translator.slowPath(new Fold(bound, types, output(function, finishes)));
  }

  private BoundFunction imperative() {
    var atStart =
        ((ImperativeAggregate) bind(function, List.of()))
            .withNewMutableAggBufferOffset(0)
            .withNewInputAggBufferOffset(0);
    return new BoundFunction.Imperative(atStart, function.aggBufferSchema(), merges, finishes);
  }

  private BoundFunction declarative(DeclarativeAggregate declared) {
    List<Expression> buffer = Scala.list(declared.aggBufferAttributes());
    List<Expression> next =
        Scala.list(merges ? declared.mergeExpressions() : declared.updateExpressions());
    return new BoundFunction.Declarative(
        declared.aggBufferSchema(),
        bindAll(Scala.list(declared.initialValues()), buffer),
        bindAll(next, buffer),
        bindAll(finishes ? List.of(declared.evaluateExpression()) : buffer, buffer));
  }

  private List<Expression> bindAll(List<Expression> expressions, List<Expression> buffer) {
    return expressions.stream().map(expression -> bind(expression, buffer)).toList();
  }

  /** Binds to a buffer followed by the input, to which it adds what is missing. */
  private Expression bind(Expression expression, List<Expression> buffer) {
    return expression.transformDown(
        Scala.rule(
            node -> {
              if (node instanceof ScalarSubquery) {
                return new Literal(node.eval(InternalRow.empty()), node.dataType());
              }
              int ordinal = indexOf(node, buffer);
              if (ordinal < 0) {
                boolean isInput = node instanceof Attribute || indexOf(node, computed) >= 0;
                if (isInput && !merges && indexOf(node, input) < 0) {
                  input.add(node);
                }
                int column = indexOf(node, input);
                ordinal = column < 0 ? -1 : buffer.size() + column;
              }
              return ordinal < 0 ? node : new BoundReference(ordinal, node.dataType(), true);
            }));
  }

  private static int indexOf(Expression node, List<Expression> columns) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                (node instanceof Attribute one && columns.get(i) instanceof Attribute other)
                    ? one.exprId().equals(other.exprId())
                    : node.equals(columns.get(i)))
        .findFirst()
        .orElse(-1);
  }
}
