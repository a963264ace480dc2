package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.util.List;
import org.apache.spark.rdd.CartesianPartition;
import org.apache.spark.rdd.CartesianRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.collection.Seq;
import scala.reflect.ClassTag;

/** Joins each partition of one input with each of the other. */
public final class CartesianProductExecTransformer
    extends JoinExecTransformer<CartesianProductExec> {
  private static final long serialVersionUID = 1L;

  public CartesianProductExecTransformer(
      Seq<Expression> leftKeys,
      Seq<Expression> rightKeys,
      JoinType joinType,
      BuildSide buildSide,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right,
      boolean unused) {
    super(leftKeys, rightKeys, joinType, buildSide, condition, left, right, unused);
  }

  public static SparkPlan offload(CartesianProductExec join) {
    requireSupported(join);
    return new CartesianProductExecTransformer(
        Scala.seqOf(),
        Scala.seqOf(),
        join.joinType(),
        BuildRight$.MODULE$,
        join.condition(),
        join.left(),
        join.right(),
        false);
  }

  @Override
  protected CartesianProductExec newOriginal() {
    return new CartesianProductExec(left, right, condition);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    RDD<ColumnarBatch> lefts = fragment.batchesOf(left);
    RDD<ColumnarBatch> rights = fragment.batchesOf(right);
    List<Attribute> leftColumns = Scala.list(left.output());
    List<Attribute> rightColumns = Scala.list(right.output());
    ClassTag<ColumnarBatch> tag = Scala.classTag(ColumnarBatch.class);
    RDD<?> pairs = new CartesianRDD<>(sparkContext(), lefts, rights, tag, tag);
    Rel readLeft =
        fragment.read(lefts, leftColumns, pairs, pair -> ((CartesianPartition) pair).s1());
    Rel readRight =
        fragment.read(rights, rightColumns, pairs, pair -> ((CartesianPartition) pair).s2());
    return join(
        fragment,
        new Projection(fragment, readLeft, leftColumns),
        new Projection(fragment, readRight, rightColumns));
  }
}
