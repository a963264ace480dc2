package io.glutengo.plan;

import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/** Knows the expressions that cannot raise, and so may run on rows that Spark would not run. */
public final class Failures {
  private static final Set<Class<?>> NEVER_FAIL =
      Set.of(
          AttributeReference.class,
          Alias.class,
          Literal.class,
          ScalarSubquery.class,
          org.apache.spark.sql.execution.ScalarSubquery.class,
          And.class,
          Or.class,
          Not.class,
          If.class,
          CaseWhen.class,
          IsNull.class,
          IsNotNull.class,
          In.class,
          InSet.class,
          Coalesce.class,
          GetStructField.class,
          Substring.class,
          DateAdd.class,
          DateSub.class,
          Year.class,
          Month.class,
          UnscaledValue.class,
          KnownFloatingPointNormalized.class,
          NormalizeNaNAndZero.class,
          XxHash64.class,
          BloomFilterMightContain.class,
          AggregateExpression.class,
          BloomFilterAggregate.class,
          Count.class,
          Min.class,
          Max.class);

  private Failures() {}

  public static boolean impossibleIn(Expression node) {
    return neverFailsItself(node)
        && Scala.list(node.children()).stream().allMatch(Failures::impossibleIn);
  }

  private static boolean neverFailsItself(Expression node) {
    if (node instanceof Cast cast) {
      return widens(cast);
    } else if (node instanceof Like like) {
      // Only a misplaced escape makes a pattern invalid.
      return like.right() instanceof Literal pattern
          && String.valueOf(pattern.value()).indexOf(like.escapeChar()) < 0;
    } else if (node instanceof Add || node instanceof Subtract || node instanceof Multiply) {
      boolean wraps =
          node.dataType() instanceof IntegralType && !((BinaryArithmetic) node).failOnError();
      return wraps || holdsAnyResult(node.dataType());
    } else if (node instanceof Divide divide) {
      return holdsAnyResult(node.dataType())
          && divide.right() instanceof Literal divisor
          && (divisor.value() instanceof Decimal decimal
              ? !decimal.isZero()
              : divisor.value() instanceof Double number && number != 0);
    } else if (node instanceof MakeDecimal decimal) {
      return decimal.child() instanceof AggregateExpression;
    } else if (node instanceof Average && node.dataType().equals(DataTypes.DoubleType)) {
      return true;
    } else if (node instanceof Sum || node instanceof Average) {
      return leavesRoomForASum(node.children().head());
    }
    return node instanceof BinaryComparison
        || node instanceof StringPredicate
        || NEVER_FAIL.contains(node.getClass());
  }

  /** Tells whether a cast of a number has room for every value. */
  public static boolean widens(Cast cast) {
    return cast.dataType() instanceof NumericType
        && cast.child().dataType() instanceof NumericType
        && Cast.canUpCast(cast.child().dataType(), cast.dataType());
  }

  /** Spark gives a decimal result all the digits that it may need, up to the limit. */
  private static boolean holdsAnyResult(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.precision() < DecimalType.MAX_PRECISION()
        : type.equals(DataTypes.DoubleType) || type.equals(DataTypes.FloatType);
  }

  /** Only billions of the very largest values in one group would overflow these. */
  private static boolean leavesRoomForASum(Expression value) {
    DataType type = value.dataType();
    if (type instanceof DecimalType decimal) {
      return decimal.precision() + 10 <= DecimalType.MAX_PRECISION();
    }
    return value instanceof UnscaledValue
        || (type instanceof NumericType && !type.equals(DataTypes.LongType));
  }
}
