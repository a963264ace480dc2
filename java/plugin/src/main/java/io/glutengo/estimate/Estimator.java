package io.glutengo.estimate;

import io.glutengo.Settings;
import io.glutengo.plan.JoinKind;
import io.glutengo.plan.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Estimates the output of each kind of logical node. */
public final class Estimator {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;
  private static final double LEAST_UNMATCHED_SHARE = 0.1;

  /** Holds for as long as Spark's own statistics of the node do. Tags also pass to copies. */
  private record Memo(LogicalPlan node, Statistics sparks, Estimate estimate) {}

  /** A subquery's relation is the catalog's own node, so its tag outlives the query. */
  private record Listing(
      HadoopFsRelation relation, long bytes, int scale, Optional<ParquetTable> table) {}

  private static final TreeNodeTag<Memo> MEMO = new TreeNodeTag<>("gluten-go.estimate");
  private static final TreeNodeTag<Listing> LISTING = new TreeNodeTag<>("gluten-go.table");

  private Estimator() {}

  @SuppressWarnings("ReferenceEquality")
  public static Estimate of(LogicalPlan plan) {
    Statistics sparks = plan.stats();
    Memo memo = Scala.optional(plan.getTagValue(MEMO)).orElse(null);
    if (memo == null || memo.node != plan || memo.sparks != sparks) {
      memo = new Memo(plan, sparks, compute(plan));
      plan.setTagValue(MEMO, memo);
    }
    return memo.estimate;
  }

  /** Returns the size of a plan's output: as measured, if it is a finished stage. */
  public static double bytes(LogicalPlan plan) {
    return isFinishedStage(plan)
        ? plan.stats().sizeInBytes().toDouble()
        : of(plan).bytes(Scala.list(plan.output()));
  }

  public static boolean isFinishedStage(LogicalPlan plan) {
    return plan instanceof LogicalQueryStage stage
        && stage.physicalPlan() instanceof QueryStageExec
        && plan.stats().isRuntime()
        && plan.stats().rowCount().isDefined();
  }

  private static Estimate compute(LogicalPlan plan) {
    List<Estimate> inputs = Scala.list(plan.children()).stream().map(Estimator::of).toList();
    if (inputs.isEmpty()) {
      return leaf(plan);
    }
    Estimate input = inputs.get(0);
    if (plan instanceof Filter filter) {
      return Selectivity.filter(List.of(filter.condition()), input);
    } else if (plan instanceof Project project) {
      return named(project.projectList(), input);
    } else if (plan instanceof Join join) {
      return join(join, input, inputs.get(1));
    } else if (plan instanceof Aggregate aggregate) {
      List<Expression> keys = Scala.list(aggregate.groupingExpressions());
      Estimate groups = input.withRows(input.groups(keys), keys.isEmpty() ? 1 : input.mostRows());
      return named(aggregate.aggregateExpressions(), groups);
    } else if (plan instanceof Union) {
      return union(plan, inputs);
    } else if (plan instanceof Expand expand) {
      int copies = expand.projections().size();
      Estimate first = renamed(expand.output(), Scala.list(expand.projections().head()), input);
      return first.withRows(input.rows() * copies, input.mostRows() * copies);
    } else if (plan instanceof GlobalLimit && plan.maxRows().isDefined()) {
      return input.withRows(input.rows(), Selectivity.number(plan.maxRows().get()));
    }
    boolean addsNoRows =
        plan instanceof Sort
            || plan instanceof Window
            || plan instanceof WindowGroupLimit
            || plan instanceof LocalLimit
            || plan instanceof RepartitionOperation
            || plan instanceof RebalancePartitions;
    return addsNoRows ? input : new Estimate(input.rows(), UNBOUNDED, input.columns(), false);
  }

  private static Estimate leaf(LogicalPlan plan) {
    if (plan instanceof LogicalQueryStage stage) {
      Estimate planned = of(stage.logicalPlan());
      if (!plan.stats().isRuntime() || plan.stats().rowCount().isEmpty()) {
        return planned;
      }
      // What has finished may be only the first half of an aggregate.
      double measured = Math.max(1, plan.stats().rowCount().get().toDouble());
      double rows = isFinishedStage(plan) ? measured : Math.min(measured, planned.rows());
      return new Estimate(rows, measured, planned.columns(), planned.known());
    }
    if (plan instanceof LogicalRelation node && node.relation() instanceof HadoopFsRelation files) {
      Optional<ParquetTable> table = table(node, files);
      if (table.isPresent()) {
        var columns = new HashMap<ExprId, Column>();
        for (Attribute column : Scala.<Attribute>list(plan.output())) {
          Optional.ofNullable(table.get().columns().get(column.name()))
              .ifPresent(known -> columns.put(column.exprId(), known));
        }
        return new Estimate(table.get().rows(), table.get().rows(), columns, true);
      }
    }
    if (plan instanceof LocalRelation local) {
      return new Estimate(local.data().size(), local.data().size(), Map.of(), true);
    }
    // A source's own count may be stale, so it bounds nothing.
    var rows = Scala.optional(plan.stats().rowCount());
    boolean known = rows.isPresent() && !(plan instanceof LogicalRelation);
    return new Estimate(
        rows.map(count -> count.toDouble()).orElse(1.0), UNBOUNDED, Map.of(), known);
  }

  @SuppressWarnings("ReferenceEquality")
  private static Optional<ParquetTable> table(LogicalRelation node, HadoopFsRelation files) {
    Listing listing = Scala.optional(node.getTagValue(LISTING)).orElse(null);
    long bytes = files.sizeInBytes();
    int scale = Settings.STATISTICS_SCALE.get(files.sparkSession().sessionState().conf());
    if (listing == null
        || listing.relation != files
        || listing.bytes != bytes
        || listing.scale != scale) {
      listing = new Listing(files, bytes, scale, ParquetTable.of(files));
      node.setTagValue(LISTING, listing);
    }
    return listing.table;
  }

  private static Estimate named(scala.collection.Seq<NamedExpression> list, Estimate input) {
    var columns = new HashMap<ExprId, Column>();
    Scala.list(list)
        .forEach(value -> columns.put(value.exprId(), input.column((Expression) value)));
    return new Estimate(input.rows(), input.mostRows(), columns, input.known());
  }

  private static Estimate renamed(
      scala.collection.Seq<Attribute> names, List<? extends Expression> values, Estimate input) {
    var columns = new HashMap<ExprId, Column>();
    for (Attribute name : Scala.list(names)) {
      columns.put(name.exprId(), input.column(values.get(columns.size())));
    }
    return new Estimate(input.rows(), input.mostRows(), columns, input.known());
  }

  private static Estimate union(LogicalPlan union, List<Estimate> inputs) {
    var columns = new HashMap<ExprId, Column>();
    for (int i = 0; i < inputs.size(); i++) {
      List<Attribute> values = Scala.list(union.children().apply(i).output());
      renamed(union.output(), values, inputs.get(i))
          .columns()
          .forEach((id, column) -> columns.merge(id, column, Column::union));
    }
    return new Estimate(
        inputs.stream().mapToDouble(Estimate::rows).sum(),
        inputs.stream().mapToDouble(Estimate::mostRows).sum(),
        columns,
        inputs.stream().allMatch(Estimate::known));
  }

  private static Estimate join(Join join, Estimate left, Estimate right) {
    var equalities = Scala.optional(ExtractEquiJoinKeys.unapply(join));
    List<Expression> leftKeys =
        equalities.map(e -> Scala.<Expression>list(e._2())).orElse(List.of());
    List<Expression> rightKeys =
        equalities.map(e -> Scala.<Expression>list(e._3())).orElse(List.of());
    var keys = new JoinKeys(left.columns(leftKeys), right.columns(rightKeys));

    var columns = new HashMap<ExprId, Column>();
    Scala.list(join.left().output()).forEach(a -> columns.put(a.exprId(), left.column(a)));
    Scala.list(join.right().output()).forEach(a -> columns.put(a.exprId(), right.column(a)));
    double pairs = left.rows() * right.rows() / keys.combinations();
    var both = new Estimate(pairs, UNBOUNDED, columns, left.known() && right.known());
    double rest =
        Scala.optional(equalities.isPresent() ? equalities.get()._4() : join.condition())
            .map(condition -> Selectivity.of(condition, both))
            .orElse(1.0);
    double inner = Math.max(1, pairs * rest);
    double matched = Math.min(left.rows() * keys.matchedShare(right.rows()), inner);
    double most = left.mostRows() * right.mostRows();

    JoinKind kind = JoinKind.of(join.joinType());
    if (kind == JoinKind.INNER || kind == JoinKind.SEMI) {
      for (int i = 0; i < leftKeys.size(); i++) {
        double common = Math.min(keys.left().get(i).distinct(), keys.right().get(i).distinct());
        for (Expression key : List.of(leftKeys.get(i), rightKeys.get(i))) {
          if (key instanceof Attribute column) {
            columns.computeIfPresent(column.exprId(), (id, known) -> known.withAtMost(common));
          }
        }
      }
    }
    return switch (kind) {
      case INNER -> both.withRows(inner, most);
      case LEFT -> both.withRows(Math.max(inner, left.rows()), UNBOUNDED);
      case RIGHT -> both.withRows(Math.max(inner, right.rows()), UNBOUNDED);
      case FULL -> both.withRows(Math.max(inner, left.rows() + right.rows()), UNBOUNDED);
      case SEMI -> both.withRows(Math.max(1, matched), left.mostRows());
      case ANTI ->
          both.withRows(
              Math.max(left.rows() - matched, left.rows() * LEAST_UNMATCHED_SHARE),
              left.mostRows());
      case MARK, SINGLE -> both.withRows(left.rows(), left.mostRows());
    };
  }
}
