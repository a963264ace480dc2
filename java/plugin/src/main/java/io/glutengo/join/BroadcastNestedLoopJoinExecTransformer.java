package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.sort.SortRelations;
import io.substrait.proto.FilterRel;
import io.substrait.proto.HashJoinRel;
import io.substrait.proto.Rel;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.collection.Seq;

/**
 * A broadcast join with no keys. Inequalities in its condition narrow the pairs that it tests.
 *
 * <p>Whether a broadcast row has a match depends on every partition of the other side. So, as in
 * Spark, a join that keeps such rows reads that side once just to find them, and yields them in a
 * partition of their own.
 */
public final class BroadcastNestedLoopJoinExecTransformer
    extends BroadcastJoinExecTransformer<BroadcastNestedLoopJoinExec> {
  private static final long serialVersionUID = 1L;

  public BroadcastNestedLoopJoinExecTransformer(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      BuildSide buildSide,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right,
      boolean nullAware) {
    super(leftKeys, rightKeys, joinType, buildSide, condition, left, right, nullAware);
  }

  public static SparkPlan offload(BroadcastNestedLoopJoinExec join) {
    requireSupported(join);
    if (join.buildSide() instanceof BuildLeft$
        && !(join.joinType() instanceof ExistenceJoin)
        && join.joinType().sql().equals("LEFT SINGLE")) {
      throw new StaysOnSpark("a scalar subquery's join cannot broadcast the outer query");
    }
    return new BroadcastNestedLoopJoinExecTransformer(
            Scala.seqOf(),
            Scala.seqOf(),
            join.joinType(),
            join.buildSide(),
            join.condition(),
            join.left(),
            join.right(),
            false)
        .overNativeBroadcast();
  }

  @Override
  protected BroadcastNestedLoopJoinExec newOriginal() {
    return new BroadcastNestedLoopJoinExec(left, right, buildSide, joinType, condition);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    boolean keepsTheBroadcast =
        joinType instanceof FullOuter$
            || (!(joinType instanceof InnerLike)
                && (joinType instanceof RightOuter$) != buildsLeft());
    if (!keepsTheBroadcast) {
      return super.relation(fragment);
    }
    List<Attribute> columns = Scala.list(buildInput().output());
    if (joinType instanceof ExistenceJoin) {
      return flagged(fragment, true);
    }
    if (keepsOnlyLeftRows()) {
      return broadcastRows(fragment, joinType instanceof LeftSemi$).select(columns);
    }
    List<Expression> padded =
        Scala.<Attribute>list(output()).stream()
            .<Expression>map(
                column ->
                    buildInput().outputSet().contains(column)
                        ? column
                        : new Literal(null, column.dataType()))
            .toList();
    return fragment.unionOfBranches(
        List.of(() -> pairs(fragment), () -> broadcastRows(fragment, false).select(padded)));
  }

  /** Returns the rows of an outer join that have a streamed row. */
  private Rel pairs(Fragment fragment) {
    JoinType keepsTheStream = buildsLeft() ? RightOuter$.MODULE$ : LeftOuter$.MODULE$;
    JoinType type = joinType instanceof FullOuter$ ? keepsTheStream : Inner$.MODULE$;
    int port = broadcastPort(fragment);
    var build = new Projection(fragment, readBroadcast(port), Scala.list(buildInput().output()));
    Projection streamed = fragment.projection(streamedInput());
    Rel join =
        buildsLeft()
            ? join(fragment, build, streamed, type)
            : join(fragment, streamed, build, type);
    return shared(join, port, "pairs");
  }

  /** Returns the broadcast's rows that have a match, or those that have none. */
  private Projection broadcastRows(Fragment fragment, boolean matched) {
    List<Attribute> columns = Scala.list(buildInput().output());
    var filter =
        FilterRel.newBuilder()
            .setInput(flagged(fragment, matched))
            .setCondition(Relations.column(columns.size()));
    columns.add(Projection.attributeFor(Literal.TrueLiteral()));
    return new Projection(fragment, Rel.newBuilder().setFilter(filter).build(), columns);
  }

  /** Returns the broadcast's rows, in one partition, and whether each is matched as wanted. */
  private Rel flagged(Fragment fragment, boolean matched) {
    int flags = MatchedRows.port(fragment, matchedNumbers(), matched);
    Rel rows = Relations.extension("flag", readBroadcast(broadcastPort(fragment)));
    return Relations.withOption(rows, "port", flags);
  }

  /** Returns, for each streamed partition, the positions of the broadcast rows that it matches. */
  private RDD<ColumnarBatch> matchedNumbers() {
    var fragment = new Fragment(this);
    int port = broadcastPort(fragment);
    List<Attribute> columns = Scala.list(buildInput().output());
    Attribute number = Projection.attributeFor(new Literal(0L, DataTypes.LongType));
    columns.add(number);
    Rel streamed = fragment.input(streamedInput());
    var join =
        HashJoinRel.newBuilder()
            .setType(HashJoinRel.JoinType.JOIN_TYPE_LEFT_SEMI)
            .setBuildInput(HashJoinRel.BuildInput.BUILD_INPUT_LEFT)
            .setLeft(Relations.extension("number", readBroadcast(port)))
            .setRight(condition.isDefined() ? streamed : SortRelations.fetch(streamed, 1, 0));
    List<Integer> emitted = List.of(columns.size() - 1);
    if (condition.isDefined()) {
      columns.addAll(Scala.list(streamedInput().output()));
      join.setPostJoinFilter(fragment.expression(condition.get(), columns));
    }
    Rel numbers = Relations.emit(Rel.newBuilder().setHashJoin(join).build(), emitted);
    return fragment.batches(
        fragment.measure(
            shared(numbers, port, "numbered"), nodeMetrics().without(Metric.OUTPUT_ROWS)),
        List.of(number));
  }
}
