package io.glutengo.rewrite;

import io.glutengo.plan.Failures;
import io.glutengo.plan.JoinKind;
import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import scala.Option;

/**
 * Adjacent inner joins: their inputs, and their conditions, none of which can fail. Any tree over
 * these inputs gives the same rows.
 */
final class JoinGraph {
  /** A shape is a set of inputs, as bits, and the two shapes that it joins, if it is no input. */
  record Shape(long inputs, Shape left, Shape right) {
    static Shape input(int index) {
      return new Shape(1L << index, null, null);
    }

    static Shape join(Shape left, Shape right) {
      return new Shape(left.inputs | right.inputs, left, right);
    }

    boolean isInput() {
      return left == null;
    }

    int index() {
      return Long.numberOfTrailingZeros(inputs);
    }
  }

  final List<LogicalPlan> inputs = new ArrayList<>();
  final List<Expression> conditions = new ArrayList<>();
  final Shape shape;

  /** The sets of values that the conditions make equal, each value from one input. */
  final List<List<Expression>> equalValues = new ArrayList<>();

  /** For an input that is being broadcast, the condition that its table is built for. */
  final Map<Integer, Expression> broadcasts = new HashMap<>();

  private final Map<ExprId, Long> inputOfColumn = new HashMap<>();
  private Join model;

  JoinGraph(LogicalPlan plan, Predicate<Join> mayMove) {
    shape = flatten(plan, mayMove);
    for (Expression condition : conditions) {
      if (isEdge(condition)) {
        equate(equalValues, (EqualTo) condition);
      }
    }
  }

  private Shape flatten(LogicalPlan plan, Predicate<Join> mayMove) {
    LogicalPlan below = Trees.onlySelects(plan) ? plan.children().head() : plan;
    if (below instanceof Join join && isMovable(join) && mayMove.test(join)) {
      model = join;
      Shape both = Shape.join(flatten(join.left(), mayMove), flatten(join.right(), mayMove));
      conditions.addAll(Trees.conjuncts(join.condition().get()));
      for (Shape side : List.of(both.left, both.right)) {
        if (side.isInput() && JoinSide.isBroadcastStage(inputs.get(side.index()))) {
          broadcasts.put(side.index(), join.condition().get());
        }
      }
      return both;
    }
    Shape input = Shape.input(inputs.size());
    inputs.add(plan);
    Trees.output(plan).forEach(column -> inputOfColumn.put(column.exprId(), input.inputs));
    return input;
  }

  /** A comparison of floats would need normalizing once it became a key. */
  private static boolean isMovable(Join join) {
    return JoinKind.of(join.joinType()) == JoinKind.INNER
        && Marks.hasNoBindingHint(join)
        && ExtractEquiJoinKeys.unapply(join).isDefined()
        && Failures.impossibleIn(join.condition().get())
        && Trees.conjuncts(join.condition().get()).stream()
            .allMatch(
                test ->
                    !(test instanceof EqualTo || test instanceof EqualNullSafe)
                        || Keys.hasOneSpelling(test.children().head().dataType()));
  }

  /** Tells whether the inputs fit the bits of a shape, and no two have a column in common. */
  boolean isUsable() {
    int columns = inputs.stream().mapToInt(input -> input.outputSet().size()).sum();
    return inputs.size() < Long.SIZE && columns == inputOfColumn.size();
  }

  /** Returns the inputs that an expression reads. */
  long inputsOf(Expression expression) {
    long bits = 0;
    for (ExprId column : Trees.references(List.of(expression))) {
      bits |= inputOfColumn.getOrDefault(column, 0L);
    }
    return bits;
  }

  boolean isEdge(Expression condition) {
    return condition instanceof EqualTo equal
        && Long.bitCount(inputsOf(equal.left())) == 1
        && Long.bitCount(inputsOf(equal.right())) == 1
        && Long.bitCount(inputsOf(equal)) == 2;
  }

  /** Merges the sets of an equality's two values, and tells whether they were apart. */
  private static boolean equate(List<List<Expression>> sets, EqualTo equal) {
    List<Expression> left = setOf(sets, equal.left());
    List<Expression> right = setOf(sets, equal.right());
    if (left.equals(right)) {
      return false;
    }
    sets.remove(right);
    left.addAll(right);
    return true;
  }

  private static List<Expression> setOf(List<List<Expression>> sets, Expression value) {
    for (List<Expression> set : sets) {
      if (set.stream().anyMatch(value::semanticEquals)) {
        return set;
      }
    }
    sets.add(new ArrayList<>(List.of(value)));
    return sets.get(sets.size() - 1);
  }

  /** Returns the joins in a shape, over inputs with the same columns, with the given output. */
  LogicalPlan build(Shape tree, List<LogicalPlan> over, List<Attribute> output) {
    LogicalPlan joined = join(tree, over, new ArrayList<>(conditions), new ArrayList<>());
    return Trees.select(output, pruned(tree, joined, Trees.references(output)));
  }

  private LogicalPlan join(
      Shape tree, List<LogicalPlan> over, List<Expression> open, List<List<Expression>> equal) {
    if (tree.isInput()) {
      return over.get(tree.index());
    }
    LogicalPlan left = join(tree.left, over, open, equal);
    LogicalPlan right = join(tree.right, over, open, equal);
    List<Expression> due = open.stream().filter(c -> (inputsOf(c) & ~tree.inputs) == 0).toList();
    open.removeAll(due);
    boolean asWritten = isBroadcast(tree.left) || isBroadcast(tree.right);
    var tests = new ArrayList<Expression>();
    for (Expression test : due) {
      if (!isEdge(test) || equate(equal, (EqualTo) test) || asWritten) {
        tests.add(test);
      }
    }
    for (List<Expression> values : asWritten ? List.<List<Expression>>of() : equalValues) {
      Optional<Expression> a = within(values, tree.left);
      Optional<Expression> b = within(values, tree.right);
      if (a.isPresent() && b.isPresent() && equate(equal, new EqualTo(a.get(), b.get()))) {
        tests.add(new EqualTo(a.get(), b.get()));
      }
    }
    Option<Expression> condition = Option.apply(Trees.allOf(tests).orElse(null));
    var join = new Join(left, right, Inner$.MODULE$, condition, JoinHint.NONE());
    Marks.passOn(model, join);
    return join;
  }

  boolean isBroadcast(Shape side) {
    return side.isInput() && broadcasts.containsKey(side.index());
  }

  private Optional<Expression> within(List<Expression> values, Shape side) {
    return values.stream().filter(value -> (inputsOf(value) & side.inputs) != 0).findFirst();
  }

  private static LogicalPlan pruned(Shape tree, LogicalPlan plan, Set<ExprId> wanted) {
    if (tree.isInput()) {
      // A join must sit right on a stage, to use its broadcast or to split its skewed partitions.
      return plan instanceof LogicalQueryStage ? plan : Trees.keeping(wanted, plan);
    }
    Set<ExprId> used = Trees.references(Trees.expressions(plan));
    used.addAll(wanted);
    List<LogicalPlan> sides = Trees.children(plan);
    return Trees.keeping(
        wanted,
        plan.withNewChildren(
            Scala.seqOf(
                pruned(tree.left, sides.get(0), used), pruned(tree.right, sides.get(1), used))));
  }
}
