package io.glutengo.window;

import io.glutengo.aggregate.FoldedCall;
import io.glutengo.aggregate.SetOrder;
import io.glutengo.aggregate.Summaries;
import io.glutengo.plan.Fragment;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.plan.Supported;
import io.glutengo.substrait.Capabilities;
import io.glutengo.window.WindowStack.Call;
import io.substrait.proto.ConsistentPartitionWindowRel.WindowRelFunction;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A window's relations: one for each frame, one for the ranks, and a projection of the results. */
final class WindowRelation {
  /** Lead and lag have the engine look for a row in another way if they skip nulls. */
  private record Layer(Frame frame, boolean skipsNulls, boolean ranks) {}

  private static final Layer RANKS = new Layer(Frame.UP_TO_ROW, false, true);

  private final Fragment fragment;
  private final WindowExec window;
  private final WindowStack stack;
  private final Map<Layer, List<Call>> layers = new LinkedHashMap<>();
  private final Map<Frame, Attribute> rowCounts = new HashMap<>();

  WindowRelation(Fragment fragment, WindowExec window) {
    this.fragment = fragment;
    this.window = window;
    this.stack =
        new WindowStack(fragment, window.child(), window.partitionSpec(), window.orderSpec());
  }

  static void requireSupported(WindowExec window) {
    rewriteCalls(
            window,
            call -> {
              Expression function = functionOf(call);
              if (isNative(function)) {
                Scala.list(function.children()).forEach(Supported::expression);
              } else {
                FoldedCall.requireSupported(foldable(function), true);
              }
              Frame frame = frameOf(call, window);
              Stream.of(frame.lowerValue(), frame.upperValue())
                  .filter(Objects::nonNull)
                  .forEach(Supported::expression);
              return Projection.attributeFor(call);
            })
        .forEach(Supported::expression);
  }

  private static boolean isNative(Expression function) {
    return Capabilities.supportsOverWindow(function)
        && Summaries.isSupported(function, true)
        && (!(function instanceof CollectSet set) || SetOrder.isKnown(set, false));
  }

  /** Spark's window gives the functions that this refuses more than their frames' rows. */
  private static AggregateFunction foldable(Expression function) {
    if (function instanceof AggregateFunction aggregate
        && !(function instanceof SizeBasedWindowFunction)
        && !(function instanceof OffsetWindowFunction)) {
      return aggregate;
    }
    throw new StaysOnSpark("the engine has no window function " + function.sql());
  }

  /** Returns the window's results, with each call in them replaced. */
  private static List<Expression> rewriteCalls(
      WindowExec window, Function<WindowExpression, Expression> rewrite) {
    return Scala.expressions(window.windowExpression()).stream()
        .map(
            result ->
                result.transformDown(
                    Scala.rule(e -> e instanceof WindowExpression call ? rewrite.apply(call) : e)))
        .toList();
  }

  private static Expression functionOf(WindowExpression call) {
    if (call.windowFunction() instanceof AggregateExpression aggregate) {
      if (aggregate.isDistinct() || aggregate.filter().isDefined()) {
        throw new StaysOnSpark("the engine has no DISTINCT or FILTER over a window");
      }
      return aggregate.aggregateFunction();
    }
    return call.windowFunction();
  }

  private static Frame frameOf(WindowExpression call, WindowExec window) {
    return call.windowFunction() instanceof FrameLessOffsetWindowFunction shift
        ? Frame.rowAt(Frame.integer(shift.offset()))
        : Frame.of(
            (SpecifiedWindowFrame) call.windowSpec().frameSpecification(),
            Scala.list(window.orderSpec()),
            window.conf());
  }

  Rel build() {
    var results = new ArrayList<Expression>(Scala.list(window.child().output()));
    results.addAll(rewriteCalls(window, this::plan));
    List<Call> ranks = layers.remove(RANKS);
    layers.forEach((layer, calls) -> stack.add(layer.frame(), calls));
    // Last, since some ranks read the row counts.
    if (ranks != null) {
      stack.add(RANKS.frame(), ranks);
    }
    return stack.select(results);
  }

  /** Adds a call to its layer, and returns its value in terms of the columns that it adds. */
  private Expression plan(WindowExpression call) {
    Expression function = functionOf(call);
    if (!isNative(function)) {
      return planFold(foldable(function), frameOf(call, window));
    }
    WindowRelFunction.Builder message = fragment.translator().window(function);
    if (function instanceof NTile || function instanceof NthValue) {
      int count = Frame.integer(function.children().last());
      message.addOptionsBuilder().setName("n").addPreference(Integer.toString(count));
    }
    if (function instanceof OffsetWindowFunction pick) {
      return planPick(pick, message, frameOf(call, window));
    }
    if (function instanceof AggregateWindowFunction) {
      return planRank(function, message);
    }
    if (function instanceof CollectSet set) {
      message.addAllOptions(SetOrder.options(set, fragment.translator()));
    }
    if (function instanceof Collect || Summaries.includes(function)) {
      message.addAllOptions(Summaries.options(function, true));
      List<Expression> value = List.of(function.children().head());
      return planResult(function, message, value, frameOf(call, window));
    }
    return planAggregate((DeclarativeAggregate) function, message, frameOf(call, window));
  }

  private Expression planPick(
      OffsetWindowFunction pick, WindowRelFunction.Builder message, Frame frame) {
    Attribute value = column(pick.input().dataType());
    Attribute found = column(DataTypes.BooleanType);
    boolean isShift = pick instanceof FrameLessOffsetWindowFunction;
    add(
        new Layer(frame, isShift && pick.ignoreNulls(), false),
        new Call(message.build(), List.of(pick.input()), List.of(value, found)));
    Expression fallback = isShift ? ((Expression) pick).children().last() : null;
    return fallback == null || (fallback instanceof Literal literal && literal.value() == null)
        ? value
        : new If(found, value, fallback);
  }

  private Expression planRank(Expression function, WindowRelFunction.Builder message) {
    var counts = new ArrayList<Expression>();
    if (function instanceof SizeBasedWindowFunction) {
      counts.add(rowCount(Frame.PARTITION));
    }
    if (function instanceof CumeDist) {
      counts.add(rowCount(Frame.UP_TO_LAST_PEER));
    }
    Attribute rank = column(function.dataType());
    add(RANKS, new Call(message.build(), counts, List.of(rank)));
    return rank;
  }

  private Expression planAggregate(
      DeclarativeAggregate function, WindowRelFunction.Builder message, Frame frame) {
    // Two functions may share their buffer's attributes, so each gets its own.
    var buffer = new LinkedHashMap<ExprId, Attribute>();
    Scala.list(function.aggBufferAttributes())
        .forEach(field -> buffer.put(field.exprId(), Projection.attributeFor(field)));
    List<Expression> arguments = Scala.list(function.children());
    if (function instanceof Count) {
      arguments.removeIf(argument -> argument instanceof Literal one && one.value() != null);
    }
    add(
        new Layer(frame, false, false),
        new Call(message.build(), arguments, List.copyOf(buffer.values())));
    return function
        .evaluateExpression()
        .transformUp(Scala.rule(e -> e instanceof Attribute a ? buffer.get(a.exprId()) : e));
  }

  private Expression planFold(AggregateFunction function, Frame frame) {
    var folded = new FoldedCall(function, false, true);
    WindowRelFunction.Builder message =
        WindowRelFunction.newBuilder()
            .setFunctionReference(fragment.translator().jvmFunction())
            .addOptions(folded.option(fragment.translator()));
    return planResult(function, message, folded.arguments(), frame);
  }

  /** Plans a function for which the engine yields the result, and no buffer. */
  private Expression planResult(
      Expression function,
      WindowRelFunction.Builder message,
      List<Expression> arguments,
      Frame frame) {
    Attribute result = Projection.attributeFor(function);
    add(new Layer(frame, false, false), new Call(message.build(), arguments, List.of(result)));
    return result;
  }

  private Attribute rowCount(Frame frame) {
    var count = new Count(Scala.<Expression>seqOf());
    return rowCounts.computeIfAbsent(
        frame, key -> (Attribute) planAggregate(count, fragment.translator().window(count), frame));
  }

  private void add(Layer layer, Call call) {
    layers.computeIfAbsent(layer, key -> new ArrayList<>()).add(call);
  }

  private static Attribute column(DataType type) {
    return Projection.attributeFor(new Literal(null, type));
  }
}
