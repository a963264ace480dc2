package io.glutengo.rewrite;

import io.glutengo.Settings;
import io.glutengo.estimate.Estimate;
import io.glutengo.estimate.Estimator;
import io.glutengo.estimate.JoinKeys;
import io.glutengo.plan.JoinKind;
import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Once one side of a join has finished, filters the scans of the other side by its keys, below the
 * shuffles that have yet to run. A filter is a broadcast semi join, from whose table the engine
 * hands the scan a range and a set or bloom filter. It is exact, so an aggregate above it never
 * sees a part of a group.
 */
final class RuntimeFilters {
  static final String COLUMN_PREFIX = "runtime_filter_";

  private static final double MOST_PASSING = 0.5;
  private static final int KEY_BYTES = 16;

  /** On a filter: the stage that its keys come from. */
  private static final TreeNodeTag<Integer> SOURCE = new TreeNodeTag<>("gluten-go.filterSource");

  private final LogicalPlan source;
  private final Keys sourceKeys;

  /** Whether the source is broadcast anyway, with a table that serves only all its keys. */
  private final boolean broadcast;

  private RuntimeFilters(LogicalPlan source, Keys sourceKeys, boolean broadcast) {
    this.source = source;
    this.sourceKeys = sourceKeys;
    this.broadcast = broadcast;
  }

  static LogicalPlan add(LogicalPlan plan) {
    if (plan instanceof Join join && Marks.isAdaptive(join)) {
      for (JoinSide side : JoinSide.of(join)) {
        LogicalPlan filtered = finished(side).map(f -> f.onOther(side)).orElse(side.other());
        if (!filtered.fastEquals(side.other())) {
          plan = side.with(filtered);
          break;
        }
      }
    }
    return Trees.mapChildren(plan, RuntimeFilters::add);
  }

  /** Tells whether a side, if it is as small as it seems, will filter the other. */
  static boolean areLikelyFrom(JoinSide side) {
    if (!Settings.RUNTIME_FILTERS.get(SQLConf.get()) || !side.filtersOther()) {
      return false;
    }
    var filters = new RuntimeFilters(side.plan(), Keys.of(side.keys()), side.isBroadcast());
    var targets = new ArrayList<LogicalPlan>();
    filters.onOther(
        side,
        (target, keys) -> {
          targets.add(target);
          return target;
        });
    return !targets.isEmpty();
  }

  private static Optional<RuntimeFilters> finished(JoinSide side) {
    Keys keys = Keys.of(side.keys());
    if (!side.filtersOther() || keys.isEmpty()) {
      return Optional.empty();
    }
    if (Estimator.isFinishedStage(side.plan())) {
      // A side that is about to be broadcast lends its table later, for nothing.
      return side.isBroadcast() && !side.isBroadcastStage()
          ? Optional.empty()
          : Optional.of(new RuntimeFilters(side.plan(), keys, side.isBroadcastStage()));
    }
    return side.isBroadcast() ? Optional.empty() : shuffledOn(keys, side.plan());
  }

  /**
   * Finds the smallest finished stage that has all of a side's keys, and is partitioned by them, so
   * that the side will have no stage of its own.
   */
  private static Optional<RuntimeFilters> shuffledOn(Keys keys, LogicalPlan plan) {
    if (keys.isEmpty() || plan instanceof Union) {
      return Optional.empty();
    }
    if (Estimator.isFinishedStage(plan)) {
      boolean onKeys =
          ((LogicalQueryStage) plan).physicalPlan().outputPartitioning()
                  instanceof HashPartitioning hash
              && AttributeSet.apply(hash.expressions())
                  .equals(AttributeSet.apply(Scala.seq(keys.values())));
      return onKeys ? Optional.of(new RuntimeFilters(plan, keys, false)) : Optional.empty();
    }
    return IntStream.range(0, plan.children().size())
        .mapToObj(i -> shuffledOn(keys.below(plan, i), plan.children().apply(i)))
        .flatMap(Optional::stream)
        .min(Comparator.comparingDouble(filters -> Estimator.of(filters.source).rows()));
  }

  private LogicalPlan onOther(JoinSide side) {
    return onOther(side, this::filter);
  }

  private LogicalPlan onOther(JoinSide side, BiFunction<LogicalPlan, Keys, LogicalPlan> filter) {
    Keys keys = sourceKeys.pick(Keys.of(side.otherKeys()));
    int needed = broadcast ? side.keys().size() : 1;
    return new Descent(needed, filter).into(side.other(), keys, !broadcast);
  }

  /** Follows keys down to the scans where dropping a row changes only rows with the same keys. */
  private final class Descent {
    private final int keysNeeded;
    private final BiFunction<LogicalPlan, Keys, LogicalPlan> filter;

    Descent(int keysNeeded, BiFunction<LogicalPlan, Keys, LogicalPlan> filter) {
      this.keysNeeded = keysNeeded;
      this.filter = filter;
    }

    /** Within a stage the engine filters by itself, so a scan needs a shuffle above it. */
    LogicalPlan into(LogicalPlan plan, Keys keys, boolean belowShuffle) {
      if (keys.values().size() < keysNeeded || Marks.isRepeated(plan) || hasThisFilter(plan)) {
        return plan;
      }
      if (Trees.isScan(plan)) {
        return belowShuffle && pays(plan, keys) ? filter.apply(plan, keys) : plan;
      }
      if (plan instanceof Join join) {
        return intoJoin(join, keys, belowShuffle);
      }
      boolean shuffles = plan instanceof Aggregate || plan instanceof Window;
      List<LogicalPlan> inputs = Trees.children(plan);
      for (int i = 0; i < inputs.size(); i++) {
        inputs.set(i, into(inputs.get(i), keys.below(plan, i), belowShuffle || shuffles));
      }
      return plan.withNewChildren(Scala.seq(inputs));
    }

    private LogicalPlan intoJoin(Join join, Keys keys, boolean belowShuffle) {
      List<JoinSide> sides = JoinSide.of(join);
      boolean shuffles = sides.stream().noneMatch(JoinSide::isBroadcast);
      List<LogicalPlan> inputs = Trees.children(join);
      for (JoinSide side : sides) {
        int input = side.isLeft() ? 0 : 1;
        // Dropping a row that could be a match would bring out the other side's row unmatched.
        if (!side.kind().addsNulls(side.isLeft())) {
          var here = new TreeMap<>(keys.below(join, input).byPosition());
          if (side.kind() == JoinKind.INNER || side.kind() == JoinKind.SEMI) {
            Keys equal = keys.below(join, 1 - input).across(side.opposite());
            equal.byPosition().forEach(here::putIfAbsent);
          }
          inputs.set(input, into(side.plan(), new Keys(here), belowShuffle || shuffles));
        }
      }
      return join.withNewChildren(Scala.seq(inputs));
    }
  }

  private boolean hasThisFilter(LogicalPlan plan) {
    return source instanceof LogicalQueryStage node
        && node.physicalPlan() instanceof QueryStageExec stage
        && plan.getTagValue(SOURCE).contains(stage.id());
  }

  private boolean pays(LogicalPlan scan, Keys keys) {
    Estimate theirs = Estimator.of(scan);
    Estimate ours = Estimator.of(source);
    List<Expression> used = keys.pick(sourceKeys).values();
    double passing =
        new JoinKeys(theirs.columns(keys.values()), ours.columns(used)).matchedShare(ours.rows());
    if (theirs.rows() < Cluster.MANY_ROWS || passing > MOST_PASSING) {
      return false;
    }
    // The keys are a part of what was measured, and have a known size if their width is fixed.
    boolean fixed = used.stream().allMatch(key -> UnsafeRow.isFixedLength(key.dataType()));
    double bytes = fixed ? ours.rows() * KEY_BYTES * used.size() : Estimator.bytes(source);
    return broadcast || Cluster.current().pays(bytes, Estimator.bytes(scan) * (1 - passing));
  }

  private LogicalPlan filter(LogicalPlan scan, Keys keys) {
    var stage = (ExchangeQueryStageExec) ((LogicalQueryStage) source).physicalPlan();
    var renamed = new HashMap<ExprId, Attribute>();
    for (Attribute column : Scala.<Attribute>list(stage.output())) {
      renamed.put(column.exprId(), column.newInstance().withName(COLUMN_PREFIX + column.name()));
    }
    List<Attribute> columns =
        Scala.list(stage.output()).stream().map(c -> renamed.get(c.exprId())).toList();
    List<Expression> values =
        keys.pick(sourceKeys).values().stream().map(key -> Trees.substitute(key, renamed)).toList();

    // AQE replaces every use of a node that becomes a stage, so this use gets a node of its own.
    List<NamedExpression> aliases =
        Trees.output(source).stream().map(c -> Trees.as(c, renamed.get(c.exprId()))).toList();
    LogicalPlan again =
        new LogicalQueryStage(
            new Project(Scala.seq(aliases), source),
            stage.newReuseInstance(stage.id(), Scala.seq(columns)));
    List<Expression> equalities =
        IntStream.range(0, values.size())
            .<Expression>mapToObj(i -> new EqualTo(keys.values().get(i), values.get(i)))
            .toList();
    var hint = new HintInfo(Option.apply(BROADCAST$.MODULE$));
    var semi =
        new Join(
            scan,
            broadcast ? again : Trees.keeping(Trees.references(values), again),
            LeftSemi$.MODULE$,
            Option.apply(Trees.allOf(equalities).orElseThrow()),
            new JoinHint(Option.empty(), Option.apply(hint)));
    semi.setTagValue(SOURCE, stage.id());
    return semi;
  }
}
