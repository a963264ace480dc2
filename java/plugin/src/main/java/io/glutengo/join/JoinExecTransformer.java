package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.JoinKind;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.plan.Supported;
import io.substrait.proto.ComparisonJoinKey;
import io.substrait.proto.HashJoinRel;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import scala.Option;
import scala.collection.Seq;

/** What all joins share. The engine has one algorithm, which needs no keys. */
abstract class JoinExecTransformer<T extends SparkPlan> extends MirrorExec<T> {
  private static final long serialVersionUID = 1L;
  private static final ComparisonJoinKey.ComparisonType EQUAL =
      ComparisonJoinKey.ComparisonType.newBuilder()
          .setSimple(ComparisonJoinKey.SimpleComparisonType.SIMPLE_COMPARISON_TYPE_EQ)
          .build();

  final Seq<Expression> leftKeys;
  final Seq<Expression> rightKeys;
  final JoinType joinType;
  final BuildSide buildSide;
  final Option<Expression> condition;
  final SparkPlan left;
  final SparkPlan right;

  JoinExecTransformer(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      BuildSide buildSide,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right,
      boolean variant) {
    super(leftKeys, rightKeys, joinType, buildSide, condition, left, right, variant);
    this.leftKeys = leftKeys;
    this.rightKeys = rightKeys;
    this.joinType = joinType;
    this.buildSide = buildSide;
    this.condition = condition;
    this.left = left;
    this.right = right;
  }

  /** Throws {@link StaysOnSpark} unless the engine has the join's type and can compare its keys. */
  static void requireSupported(BaseJoinExec join) {
    substraitType(join.joinType());
    Supported.keys(join.leftKeys());
    Supported.keys(join.rightKeys());
    Scala.optional(join.condition()).ifPresent(Supported::expression);
  }

  private static HashJoinRel.JoinType substraitType(JoinType type) {
    return switch (JoinKind.of(type)) {
      case INNER -> HashJoinRel.JoinType.JOIN_TYPE_INNER;
      case LEFT -> HashJoinRel.JoinType.JOIN_TYPE_LEFT;
      case RIGHT -> HashJoinRel.JoinType.JOIN_TYPE_RIGHT;
      case FULL -> HashJoinRel.JoinType.JOIN_TYPE_OUTER;
      case SINGLE -> HashJoinRel.JoinType.JOIN_TYPE_LEFT_SINGLE;
      case SEMI -> HashJoinRel.JoinType.JOIN_TYPE_LEFT_SEMI;
      case ANTI -> HashJoinRel.JoinType.JOIN_TYPE_LEFT_ANTI;
      case MARK -> HashJoinRel.JoinType.JOIN_TYPE_LEFT_MARK;
    };
  }

  public final boolean buildsLeft() {
    return buildSide instanceof BuildLeft$;
  }

  final boolean keepsOnlyLeftRows() {
    return switch (substraitType(joinType)) {
      case JOIN_TYPE_LEFT_SEMI, JOIN_TYPE_LEFT_ANTI, JOIN_TYPE_LEFT_MARK -> true;
      default -> false;
    };
  }

  /** Leaves out the arguments that this kind of join does not use. */
  @Override
  public final scala.collection.Iterator<Object> stringArgs() {
    return original().stringArgs();
  }

  @Override
  protected final Set<Metric> reported() {
    return Metric.spillingOver(Scala.list(expressions()));
  }

  /** Returns the join of two inputs, with this node's output. */
  final Rel join(Fragment fragment, Projection leftInput, Projection rightInput) {
    Rel join = join(fragment, leftInput, rightInput, joinType);
    return Relations.emit(join, withoutKeys(leftInput.width()));
  }

  /** Returns a join of any type on this node's keys and condition, with all its columns. */
  final Rel join(Fragment fragment, Projection leftInput, Projection rightInput, JoinType type) {
    HashJoinRel.Builder join =
        HashJoinRel.newBuilder()
            .setType(substraitType(type))
            .setBuildInput(
                buildsLeft()
                    ? HashJoinRel.BuildInput.BUILD_INPUT_LEFT
                    : HashJoinRel.BuildInput.BUILD_INPUT_RIGHT);
    for (int i = 0; i < leftKeys.size(); i++) {
      join.addKeys(
          ComparisonJoinKey.newBuilder()
              .setLeft(Relations.field(leftInput.column(leftKeys.apply(i))))
              .setRight(Relations.field(rightInput.column(rightKeys.apply(i))))
              .setComparison(EQUAL));
    }
    join.setLeft(leftInput.relation()).setRight(rightInput.relation());
    if (condition.isDefined()) {
      List<Attribute> both = leftInput.attributes();
      both.addAll(rightInput.attributes());
      join.setPostJoinFilter(fragment.expression(condition.get(), both));
    }
    return Rel.newBuilder().setHashJoin(join).build();
  }

  /** The left columns come first, and the right ones or the mark after the computed left keys. */
  private List<Integer> withoutKeys(int leftWidth) {
    int fromLeft = left.output().size();
    return IntStream.range(0, output().size())
        .map(column -> column < fromLeft ? column : column - fromLeft + leftWidth)
        .boxed()
        .toList();
  }
}
