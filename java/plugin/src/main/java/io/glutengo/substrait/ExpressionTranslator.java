package io.glutengo.substrait;

import io.substrait.proto.ConsistentPartitionWindowRel.WindowRelFunction;
import io.substrait.proto.Expression.FieldReference;
import io.substrait.proto.Expression.FieldReference.LambdaParameterReference;
import io.substrait.proto.Expression.FieldReference.RootReference;
import io.substrait.proto.Expression.ScalarFunction;
import io.substrait.proto.FunctionOption;
import io.substrait.proto.SimpleExtensionDeclaration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;

/**
 * Translates the expressions of one Substrait plan. It knows no function by name: the capability
 * table says which have kernels, and the rest become JVM expressions.
 */
public final class ExpressionTranslator {
  private static final String JVM = "JVM";

  /** Where an expression's columns are: in a relation's input, or among a lambda's parameters. */
  private interface Input {
    io.substrait.proto.Expression reference(Expression column);
  }

  private final Map<String, Integer> anchors = new LinkedHashMap<>();
  private final List<Expression> catalystExpressions = new ArrayList<>();
  // Equal expressions get one number, which is what lets the engine compute them once.
  private final Map<Expression, Integer> numbers = new HashMap<>();

  /** Returns why an expression must keep its operator on Spark, if it must. */
  public static Optional<String> whyUnsupported(Expression expression) {
    Stream<String> obstacles = Catalyst.tree(expression).flatMap(ExpressionTranslator::obstacle);
    Stream<String> types =
        Stream.concat(Stream.of(expression), Catalyst.tree(expression).filter(Catalyst::isColumn))
            .map(Expression::dataType)
            .filter(type -> !SubstraitTypes.isSupported(type))
            .map(SubstraitTypes::objection);
    return Stream.concat(obstacles, types).findFirst();
  }

  private static Stream<String> obstacle(Expression node) {
    if (readsCurrentFile(node)) {
      return Stream.of(node.prettyName() + " needs Spark's own scan");
    }
    return node instanceof Unevaluable && !Catalyst.isColumn(node)
        ? Stream.of(node.prettyName() + " cannot be computed a row at a time")
        : Stream.empty();
  }

  /** Returns whether the scan that feeds an expression must stay on Spark too. */
  public static boolean needsSparkScan(Expression expression) {
    return Catalyst.tree(expression).anyMatch(ExpressionTranslator::readsCurrentFile);
  }

  private static boolean readsCurrentFile(Expression node) {
    return node instanceof InputFileName
        || node instanceof InputFileBlockStart
        || node instanceof InputFileBlockLength;
  }

  /**
   * Returns the parts of an expression that will run as JVM expressions. Subqueries may be pending.
   */
  public static List<Expression> jvmExpressions(Expression expression) {
    Expression core = Catalyst.unwrap(expression);
    List<Expression> found = new ArrayList<>();
    if (!Catalyst.isColumn(core) && !Catalyst.becomesLiteral(core)) {
      List<Expression> parts = new ArrayList<>();
      Optional<Kernel> kernel = Kernel.of(core);
      if (kernel.isPresent()) {
        parts.addAll(Catalyst.arguments(core));
        kernel.get().closure().lambdas().forEach(lambda -> found.addAll(lambda.onJvm()));
      } else {
        found.add(core);
        parts.addAll(new JvmSubtree(core).arguments());
      }
      parts.forEach(part -> found.addAll(jvmExpressions(part)));
    }
    return found;
  }

  /** Returns a reference to an input column. */
  public static io.substrait.proto.Expression column(int position) {
    return field(
        position, FieldReference.newBuilder().setRootReference(RootReference.getDefaultInstance()));
  }

  private static io.substrait.proto.Expression parameter(Expression bound) {
    return field(
        ((BoundReference) bound).ordinal(),
        FieldReference.newBuilder()
            .setLambdaParameterReference(LambdaParameterReference.getDefaultInstance()));
  }

  private static io.substrait.proto.Expression field(
      int position, FieldReference.Builder reference) {
    reference.getDirectReferenceBuilder().getStructFieldBuilder().setField(position);
    return io.substrait.proto.Expression.newBuilder().setSelection(reference).build();
  }

  /** Translates a supported expression over the input's columns. Its subqueries must have run. */
  public io.substrait.proto.Expression translate(Expression expression, List<Attribute> input) {
    return node(
        withNullsOf(input, Catalyst.inlineSubqueries(expression)),
        read -> column(position(read, input)));
  }

  /** Spark binds an attribute by its input's nullability, since the attribute's can be stale. */
  private static Expression withNullsOf(List<Attribute> input, Expression expression) {
    if (expression instanceof Attribute column) {
      return !column.nullable() && input.get(position(column, input)).nullable()
          ? column.withNullability(true)
          : column;
    }
    return Catalyst.mapChildren(expression, child -> withNullsOf(input, child));
  }

  /**
   * Translates the condition of a {@code FilterExec}, with its conjuncts in the order Spark tests.
   */
  public io.substrait.proto.Expression translateFilter(
      Expression condition, List<Attribute> input) {
    return translate(
        FilterOrder.conjuncts(condition).stream().reduce(And::new).orElseThrow(), input);
  }

  /**
   * Starts the message of an aggregate function that {@link Capabilities#supports}, with its name
   * and options. The caller adds the phase, the arguments and the output type.
   */
  public io.substrait.proto.AggregateFunction.Builder aggregate(AggregateFunction function) {
    Signature signature = Capabilities.signatureOf(function).orElseThrow();
    return io.substrait.proto.AggregateFunction.newBuilder()
        .setFunctionReference(anchor(signature.name()))
        .addAllOptions(signature.options(function));
  }

  /** Is {@link #aggregate} for a function that {@link Capabilities#supportsOverWindow}. */
  public WindowRelFunction.Builder window(Expression function) {
    Signature signature = Capabilities.windowSignatureOf(function).orElseThrow();
    return WindowRelFunction.newBuilder()
        .setFunctionReference(anchor(signature.name()))
        .addAllOptions(signature.options(function));
  }

  /** Returns the reference of any aggregate or window function that Spark's code computes. */
  public int jvmFunction() {
    return anchor(JVM);
  }

  /** Returns the option that lets a function ask Spark for an expression over bound arguments. */
  public FunctionOption slowPath(Expression bound) {
    return number(bound, bound);
  }

  /** Returns the plan's declarations of the functions used so far. */
  public List<SimpleExtensionDeclaration> extensions() {
    List<SimpleExtensionDeclaration> declarations = new ArrayList<>();
    anchors.forEach(
        (name, anchor) -> {
          SimpleExtensionDeclaration.Builder declaration = SimpleExtensionDeclaration.newBuilder();
          declaration.getExtensionFunctionBuilder().setName(name).setFunctionAnchor(anchor);
          declarations.add(declaration.build());
        });
    return declarations;
  }

  /** Returns what the {@code catalyst} options so far number, each bound to its arguments. */
  public List<Expression> catalystExpressions() {
    return List.copyOf(catalystExpressions);
  }

  private io.substrait.proto.Expression node(Expression expression, Input input) {
    Expression core = Catalyst.unwrap(expression);
    if (Catalyst.isColumn(core)) {
      return input.reference(core);
    }
    io.substrait.proto.Expression.Builder out = io.substrait.proto.Expression.newBuilder();
    if (Catalyst.becomesLiteral(core)) {
      Literal value = Catalyst.evaluated(core);
      SubstraitLiterals.of(value.value(), value.dataType()).ifPresent(out::setLiteral);
    }
    return (out.hasLiteral() ? out : out.setScalarFunction(call(core, input))).build();
  }

  private static int position(Expression column, List<Attribute> input) {
    if (column instanceof BoundReference bound) {
      return bound.ordinal();
    }
    for (int i = 0; i < input.size(); i++) {
      if (input.get(i).exprId().equals(((Attribute) column).exprId())) {
        return i;
      }
    }
    throw new IllegalArgumentException("Cannot find " + column + " in " + input);
  }

  private ScalarFunction.Builder call(Expression call, Input input) {
    ScalarFunction.Builder out =
        ScalarFunction.newBuilder().setOutputType(SubstraitTypes.of(call.dataType()));
    Consumer<Expression> send =
        argument -> out.addArgumentsBuilder().setValue(node(argument, input));
    Optional<Kernel> kernel = Kernel.of(call);
    if (kernel.isPresent()) {
      Signature signature = kernel.get().signature();
      Closure closure = kernel.get().closure();
      List<Expression> arguments = Catalyst.arguments(call);
      out.setFunctionReference(anchor(signature.name()))
          .addOptions(number(call, closure.bindCaptured(boundToChildren(call), arguments.size())))
          .addAllOptions(signature.options(call))
          .addAllOptions(closure.options());
      arguments.forEach(send);
      for (Closure.Lambda lambda : closure.lambdas()) {
        out.addArgumentsBuilder()
            .getValueBuilder()
            .getLambdaBuilder()
            .setParameters(SubstraitTypes.struct(lambda.parameters()).getStruct())
            .setBody(node(lambda.body(), ExpressionTranslator::parameter));
      }
      closure.captured().forEach(send);
    } else {
      JvmSubtree subtree = new JvmSubtree(call);
      out.setFunctionReference(anchor(JVM));
      if (subtree.isVolatile()) {
        out.addOptions(Signature.option("catalyst", register(subtree.bound())))
            .addOptions(Signature.option("volatile", true));
      } else {
        out.addOptions(number(call, subtree.bound()));
      }
      subtree.arguments().forEach(send);
    }
    return out;
  }

  /** Constants stay in place, because many classes insist on them. */
  private static Expression boundToChildren(Expression call) {
    List<Expression> bound = new ArrayList<>();
    for (Expression child : Catalyst.arguments(call)) {
      bound.add(
          child.foldable()
              ? child
              : new BoundReference(bound.size(), child.dataType(), child.nullable()));
    }
    return Catalyst.withArguments(call, bound);
  }

  private FunctionOption number(Expression original, Expression bound) {
    return Signature.option("catalyst", numbers.computeIfAbsent(original, key -> register(bound)));
  }

  private int register(Expression bound) {
    catalystExpressions.add(bound);
    return catalystExpressions.size() - 1;
  }

  private int anchor(String name) {
    return anchors.computeIfAbsent(name, key -> anchors.size() + 1);
  }
}
