package io.glutengo.rewrite;

import io.glutengo.Settings;
import io.glutengo.estimate.Column;
import io.glutengo.estimate.Estimate;
import io.glutengo.estimate.Estimator;
import io.glutengo.estimate.JoinKeys;
import io.glutengo.estimate.Selectivity;
import io.glutengo.rewrite.JoinGraph.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/** Prices the trees over a graph's inputs, in rough nanoseconds of one core. */
final class JoinCosts {
  private static final double PER_PROBE = 3;
  private static final double PER_BUILT_ROW = 25;
  private static final double PER_SHUFFLED_ROW = 20;
  private static final double PER_MOVED_BYTE = 0.4;
  private static final double PER_STAGE = 5e7;
  private static final double ROW_HEADER_BYTES = 8;

  /** A tree, its output, and the cost of all its joins. */
  record Priced(Shape shape, double rows, double bytes, double cost) {}

  /** A value of one input, which is worth keeping until all the given inputs are joined. */
  private record Value(long input, long wantedBy, double width) {}

  private record Key(long input, Column column) {}

  private record Test(long inputs, double share) {}

  private final JoinGraph graph;
  private final Cluster cluster = Cluster.current();
  private final boolean broadcastsBySize = Settings.BROADCAST_BY_SIZE.get(SQLConf.get());
  private final boolean filtersAtRunTime = Settings.RUNTIME_FILTERS.get(SQLConf.get());
  private final List<Value> values = new ArrayList<>();
  private final List<List<Key>> equalKeys = new ArrayList<>();
  private final List<Test> tests = new ArrayList<>();
  private final Map<Integer, Long> broadcastNeeds = new HashMap<>();

  JoinCosts(JoinGraph graph, List<Attribute> output) {
    this.graph = graph;
    var wantedBy = new HashMap<ExprId, Long>();
    for (Expression condition : graph.conditions) {
      for (ExprId column : Trees.references(List.of(condition))) {
        wantedBy.merge(column, graph.inputsOf(condition), (a, b) -> a | b);
      }
    }
    output.forEach(column -> wantedBy.put(column.exprId(), -1L));
    var columns = new HashMap<ExprId, Column>();
    for (LogicalPlan input : graph.inputs) {
      Estimate estimate = Estimator.of(input);
      for (Attribute column : Trees.output(input)) {
        columns.put(column.exprId(), estimate.column(column));
        long wanted = wantedBy.getOrDefault(column.exprId(), 0L);
        values.add(new Value(graph.inputsOf(column), wanted, estimate.width(column)));
      }
    }
    double rows = graph.inputs.stream().mapToDouble(i -> Estimator.of(i).rows()).max().orElse(1);
    var all = new Estimate(rows, rows, columns, true);
    for (List<Expression> equal : graph.equalValues) {
      equalKeys.add(
          equal.stream()
              .map(value -> new Key(graph.inputsOf(value), all.column(value)))
              .sorted(Comparator.comparingDouble(key -> key.column.distinct()))
              .toList());
    }
    graph.conditions.stream()
        .filter(test -> !graph.isEdge(test))
        .forEach(test -> tests.add(new Test(graph.inputsOf(test), Selectivity.of(test, all))));
    graph.broadcasts.forEach((input, test) -> broadcastNeeds.put(input, graph.inputsOf(test)));
  }

  Optional<Priced> of(Shape shape) {
    if (shape.isInput()) {
      LogicalPlan input = graph.inputs.get(shape.index());
      double shuffled = filtersAtRunTime && !Trees.isScan(input) ? scannedRows(input) : 0;
      return Optional.of(priced(shape, Estimator.of(input).rows(), shuffled * PER_SHUFFLED_ROW));
    }
    return of(shape.left()).flatMap(left -> of(shape.right()).flatMap(right -> join(left, right)));
  }

  private static double scannedRows(LogicalPlan plan) {
    return Trees.isScan(plan)
        ? Estimator.of(plan).rows()
        : Trees.children(plan).stream().mapToDouble(JoinCosts::scannedRows).sum();
  }

  /** Returns nothing if two trees have no equal keys, or would not fit a running broadcast. */
  Optional<Priced> join(Priced a, Priced b) {
    Priced large = a.bytes >= b.bytes ? a : b;
    Priced small = a.bytes >= b.bytes ? b : a;
    var keys = new JoinKeys(new ArrayList<>(), new ArrayList<>());
    for (List<Key> equal : equalKeys) {
      Column left = fewestValues(equal, large);
      Column right = fewestValues(equal, small);
      if (left != null && right != null) {
        keys.left().add(left);
        keys.right().add(right);
      }
    }
    Shape shape = Shape.join(large.shape, small.shape);
    if (keys.left().isEmpty() || !fitsBroadcasts(shape)) {
      return Optional.empty();
    }
    double pairs = large.rows * small.rows / keys.combinations();
    double rows = pairs;
    for (Test test : tests) {
      boolean due = covers(shape, test.inputs) && !covers(a.shape, test.inputs);
      rows *= due && !covers(b.shape, test.inputs) ? test.share : 1;
    }
    double cost = (large.rows + pairs) * PER_PROBE + small.rows * PER_BUILT_ROW + moving(small);
    if (!isBroadcast(small, large)) {
      cost += moving(large);
    } else if (large.shape.isInput()) {
      // The keys of its first join filter an input before its own shuffles.
      cost -= large.cost * (1 - keys.matchedShare(small.rows));
    }
    return Optional.of(priced(shape, Math.max(1, rows), a.cost + b.cost + cost));
  }

  private static Column fewestValues(List<Key> equal, Priced side) {
    for (Key key : equal) {
      if (covers(side.shape, key.input)) {
        return key.column;
      }
    }
    return null;
  }

  /** Such an input is joined alone, to a tree that has the other ends of all its conditions. */
  private boolean fitsBroadcasts(Shape join) {
    if (graph.isBroadcast(join.left()) && graph.isBroadcast(join.right())) {
      return false;
    }
    for (Shape side : List.of(join.left(), join.right())) {
      if (graph.isBroadcast(side) && !hasJustItsKeys(side, join)) {
        return false;
      }
    }
    return true;
  }

  private boolean hasJustItsKeys(Shape side, Shape join) {
    List<Expression> own = Trees.conjuncts(graph.broadcasts.get(side.index()));
    return covers(join, broadcastNeeds.get(side.index()))
        && graph.conditions.stream()
            .filter(test -> graph.isEdge(test) && !own.contains(test))
            .map(graph::inputsOf)
            .noneMatch(inputs -> (inputs & side.inputs()) != 0 && covers(join, inputs));
  }

  private boolean isBroadcast(Priced small, Priced large) {
    return graph.isBroadcast(small.shape)
        || (small.shape.isInput() && small.bytes <= SQLConf.get().autoBroadcastJoinThreshold())
        || (broadcastsBySize && cluster.pays(small.bytes, large.bytes));
  }

  /** The result of a join is shuffled, and so measured, before it can be broadcast. */
  private static double moving(Priced side) {
    double stages = side.shape.isInput() ? 1 : 2;
    return side.rows * PER_SHUFFLED_ROW + side.bytes * PER_MOVED_BYTE + stages * PER_STAGE;
  }

  private Priced priced(Shape shape, double rows, double cost) {
    double width = ROW_HEADER_BYTES;
    for (Value value : values) {
      width += covers(shape, value.input) && !covers(shape, value.wantedBy) ? value.width : 0;
    }
    return new Priced(shape, rows, rows * width, cost);
  }

  private static boolean covers(Shape shape, long inputs) {
    return (inputs & ~shape.inputs()) == 0;
  }
}
