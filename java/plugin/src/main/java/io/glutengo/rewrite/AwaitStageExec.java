package io.glutengo.rewrite;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.NativeExec;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Keeps AQE from starting the stage of its first child until its second, which it never reads, has
 * finished. It is dropped before its stage runs.
 */
public final class AwaitStageExec extends NativeExec {
  private static final long serialVersionUID = 1L;

  final SparkPlan input;
  final SparkPlan awaited;

  public AwaitStageExec(SparkPlan input, SparkPlan awaited) {
    super(input, awaited);
    this.input = input;
    this.awaited = awaited;
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(input.output());
  }

  @Override
  public Partitioning outputPartitioning() {
    return input.outputPartitioning();
  }

  /** AQE keeps its old plan if a new one has more shuffles, so it must not count the second use. */
  @Override
  public void foreach(Function1<SparkPlan, BoxedUnit> visit) {
    visit.apply(this);
    input.foreach(visit);
  }

  /** Waiting changes no row, so it must not keep an exchange from being reused. */
  @Override
  public SparkPlan doCanonicalize() {
    return input.canonicalized();
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of();
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return fragment.input(input);
  }
}
