package io.glutengo.substrait;

import io.substrait.proto.FunctionOption;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataTypes;

/**
 * A comparator of {@code array_sort} that only compares a key of each element, as the default one
 * does. Its answers to a few pairs of integers then tell its whole order.
 */
record KeyOrder(Expression key, boolean descending, Nulls nulls) {
  enum Nulls {
    FIRST,
    LAST,
    UNORDERED
  }

  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  /** Takes a comparator whose elements are the bound references 0 and 1. */
  static Optional<KeyOrder> of(Expression comparator) {
    return Catalyst.tree(comparator)
        .filter(BinaryComparison.class::isInstance)
        .flatMap(comparison -> Catalyst.children(comparison).stream())
        .filter(side -> reads(side, LEFT) && !reads(side, RIGHT))
        .findFirst()
        .filter(key -> SubstraitTypes.isComparable(key.dataType()))
        .flatMap(key -> by(key, comparator));
  }

  List<FunctionOption> options() {
    return List.of(Signature.option("descending", descending), Signature.option("nulls", nulls));
  }

  private static Optional<KeyOrder> by(Expression key, Expression comparator) {
    List<Expression> keys = List.of(key, mirrored(key));
    if (!onlyCompares(comparator, keys)) {
      return Optional.empty();
    }
    Expression model = onIntegers(comparator, keys);
    int direction = direction(model, 0, 1);
    int ofNulls = direction(model, null, 0);
    Nulls nulls = ofNulls == 0 ? Nulls.UNORDERED : ofNulls < 0 ? Nulls.FIRST : Nulls.LAST;
    return direction == 0 ? Optional.empty() : Optional.of(new KeyOrder(key, direction > 0, nulls));
  }

  /** Returns the sign of comparing a with b, or 0 unless the other pairs of the two agree. */
  private static int direction(Expression model, Integer a, Integer b) {
    if (compare(model, a, b) instanceof Integer forth
        && compare(model, b, a) instanceof Integer back
        && compare(model, a, a) instanceof Integer same) {
      int sign = Integer.signum(forth);
      return same == 0 && Integer.signum(back) == -sign ? sign : 0;
    }
    return 0;
  }

  private static Object compare(Expression model, Integer left, Integer right) {
    return model.eval(new GenericInternalRow(new Object[] {left, right}));
  }

  private static boolean reads(Expression expression, int element) {
    return Catalyst.tree(expression)
        .anyMatch(node -> node instanceof BoundReference column && column.ordinal() == element);
  }

  private static Expression mirrored(Expression node) {
    return node instanceof BoundReference column && column.ordinal() == LEFT
        ? new BoundReference(RIGHT, column.dataType(), column.nullable())
        : Catalyst.mapChildren(node, KeyOrder::mirrored);
  }

  private static boolean onlyCompares(Expression node, List<Expression> keys) {
    List<Expression> children = Catalyst.children(node);
    if (node instanceof BinaryComparison || node instanceof IsNull || node instanceof IsNotNull) {
      return keys.containsAll(children);
    }
    boolean isLogic =
        node instanceof If
            || node instanceof CaseWhen
            || node instanceof And
            || node instanceof Or
            || node instanceof Not
            || node instanceof Literal;
    return isLogic && children.stream().allMatch(child -> onlyCompares(child, keys));
  }

  private static Expression onIntegers(Expression node, List<Expression> keys) {
    return keys.contains(node)
        ? new BoundReference(keys.indexOf(node), DataTypes.IntegerType, true)
        : Catalyst.mapChildren(node, child -> onIntegers(child, keys));
  }
}
