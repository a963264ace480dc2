package io.glutengo.substrait;

import io.glutengo.plan.Scala;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArraySort;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.DataType;

/**
 * The lambdas of a call, as the engine takes them. The columns that they read are captured: each
 * becomes a further argument of the call, and a further parameter of every lambda.
 */
record Closure(List<Lambda> lambdas, List<Expression> captured, List<FunctionOption> options) {

  /**
   * A body whose columns are bound references to its parameters. It keeps its JVM expressions,
   * since finding them twice would double the work with each lambda that is inside another.
   */
  record Lambda(List<DataType> parameters, Expression body, List<Expression> onJvm) {
    Lambda(List<DataType> parameters, Expression body) {
      this(parameters, body, ExpressionTranslator.jvmExpressions(body));
    }
  }

  /** Returns the closure of any call, unless Spark must run its lambdas. */
  static Optional<Closure> of(Expression call) {
    List<LambdaFunction> functions = Catalyst.lambdas(call);
    List<Expression> captured =
        functions.stream().flatMap(Catalyst::tree).filter(Catalyst::isColumn).distinct().toList();
    List<Lambda> lambdas = functions.stream().map(function -> close(function, captured)).toList();
    if (!lambdas.stream().allMatch(lambda -> suitsEngine(lambda, captured.size()))) {
      return Optional.empty();
    }
    if (call instanceof ArraySort) {
      Lambda comparator = lambdas.get(0);
      return KeyOrder.of(comparator.body())
          .map(
              order ->
                  new Closure(
                      List.of(new Lambda(comparator.parameters(), order.key())),
                      captured,
                      order.options()));
    }
    return Optional.of(new Closure(lambdas, captured, List.of()));
  }

  /** Returns the call with references, numbered from {@code first}, for its captured columns. */
  Expression bindCaptured(Expression call, int first) {
    return Catalyst.mapChildren(
        call,
        child -> child instanceof LambdaFunction ? bind(child, Map.of(), captured, first) : child);
  }

  /**
   * The engine computes a body on elements that Spark would skip, and perhaps twice. And a JVM
   * expression in it would be sent a captured array once per element.
   */
  private static boolean suitsEngine(Lambda lambda, int captures) {
    int firstCaptured = lambda.parameters().size() - captures;
    return lambda.onJvm().stream()
        .map(JvmSubtree::new)
        .noneMatch(
            onJvm ->
                onJvm.isVolatile()
                    || onJvm.arguments().stream()
                        .anyMatch(argument -> passesCaptured(argument, firstCaptured)));
  }

  private static boolean passesCaptured(Expression value, int firstCaptured) {
    if (SubstraitTypes.children(value.dataType()).isEmpty()) {
      return false;
    }
    return value instanceof BoundReference column
        ? column.ordinal() >= firstCaptured
        : Catalyst.arguments(value).stream().anyMatch(part -> passesCaptured(part, firstCaptured));
  }

  private static Lambda close(LambdaFunction function, List<Expression> captured) {
    Map<ExprId, Integer> variables = new HashMap<>();
    List<DataType> types = new ArrayList<>();
    for (NamedExpression variable : Scala.list(function.arguments())) {
      variables.put(variable.exprId(), types.size());
      types.add(((Expression) variable).dataType());
    }
    return new Lambda(
        Stream.concat(types.stream(), captured.stream().map(Expression::dataType)).toList(),
        bind(function.function(), variables, captured, types.size()));
  }

  private static Expression bind(
      Expression node, Map<ExprId, Integer> variables, List<Expression> captured, int first) {
    if (Catalyst.isColumn(node)) {
      return new BoundReference(first + captured.indexOf(node), node.dataType(), node.nullable());
    }
    if (node instanceof NamedLambdaVariable variable && variables.containsKey(variable.exprId())) {
      return new BoundReference(variables.get(variable.exprId()), node.dataType(), node.nullable());
    }
    Map<ExprId, Integer> visible = new HashMap<>(variables);
    if (node instanceof LambdaFunction inner) {
      Scala.list(inner.arguments()).forEach(variable -> visible.remove(variable.exprId()));
    }
    return Catalyst.mapChildren(node, child -> bind(child, visible, captured, first));
  }
}
