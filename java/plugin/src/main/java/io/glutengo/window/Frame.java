package io.glutengo.window;

import io.glutengo.plan.StaysOnSpark;
import io.substrait.proto.Expression.WindowFunction.Bound;
import io.substrait.proto.Expression.WindowFunction.BoundsType;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalDays;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;

/**
 * The rows that a function sees, as the engine takes them.
 *
 * @param lowerValue for a RANGE offset, the edge's value in each row, and otherwise null
 */
record Frame(
    BoundsType type, Bound lower, Bound upper, Expression lowerValue, Expression upperValue) {
  private static final Bound CURRENT_ROW =
      Bound.newBuilder().setCurrentRow(Bound.CurrentRow.getDefaultInstance()).build();
  private static final Bound UNBOUNDED =
      Bound.newBuilder().setUnbounded(Bound.Unbounded.getDefaultInstance()).build();

  /** Spark adds a row's index to an offset in 32 bits, so from about here its frames go astray. */
  private static final int LARGEST_OFFSET = 1 << 30;

  static final Frame PARTITION = rows(UNBOUNDED, UNBOUNDED);
  static final Frame UP_TO_ROW = rows(UNBOUNDED, CURRENT_ROW);
  static final Frame UP_TO_LAST_PEER =
      new Frame(BoundsType.BOUNDS_TYPE_RANGE, UNBOUNDED, CURRENT_ROW, null, null);

  private static Frame rows(Bound lower, Bound upper) {
    return new Frame(BoundsType.BOUNDS_TYPE_ROWS, lower, upper, null, null);
  }

  /** Returns the frame of the one row that lead or lag reads. */
  static Frame rowAt(int offset) {
    return rows(atOffset(offset), atOffset(offset));
  }

  static Frame of(SpecifiedWindowFrame frame, List<SortOrder> order, SQLConf conf) {
    if (frame.isUnbounded()) {
      return PARTITION;
    }
    if (frame.frameType() instanceof RowFrame$) {
      return rows(rowEdge(frame.lower()), rowEdge(frame.upper()));
    }
    return new Frame(
        BoundsType.BOUNDS_TYPE_RANGE,
        isUnbounded(frame.lower()) ? UNBOUNDED : CURRENT_ROW,
        isUnbounded(frame.upper()) ? UNBOUNDED : CURRENT_ROW,
        rangeValue(frame.lower(), order, conf),
        rangeValue(frame.upper(), order, conf));
  }

  private static boolean isUnbounded(Expression edge) {
    return edge instanceof UnboundedPreceding$ || edge instanceof UnboundedFollowing$;
  }

  private static Bound rowEdge(Expression edge) {
    if (edge instanceof SpecialFrameBoundary) {
      return isUnbounded(edge) ? UNBOUNDED : CURRENT_ROW;
    }
    int offset = integer(edge);
    if (Math.abs((long) offset) > LARGEST_OFFSET) {
      throw new StaysOnSpark("a frame's offset of %d rows is too large".formatted(offset));
    }
    return atOffset(offset);
  }

  private static Bound atOffset(long offset) {
    if (offset == 0) {
      return CURRENT_ROW;
    }
    return offset < 0
        ? Bound.newBuilder().setPreceding(Bound.Preceding.newBuilder().setOffset(-offset)).build()
        : Bound.newBuilder().setFollowing(Bound.Following.newBuilder().setOffset(offset)).build();
  }

  static int integer(Expression constant) {
    if (folded(constant).value() instanceof Integer value) {
      return value;
    }
    throw new StaysOnSpark("the window's argument %s is no integer".formatted(constant.sql()));
  }

  private static Literal folded(Expression constant) {
    try {
      return new Literal(constant.eval(InternalRow.empty()), constant.dataType());
    } catch (RuntimeException failure) {
      throw new StaysOnSpark("the window's argument %s fails".formatted(constant.sql()));
    }
  }

  /** Returns the expression that Spark computes an edge with, so that it overflows alike. */
  private static Expression rangeValue(Expression edge, List<SortOrder> order, SQLConf conf) {
    if (edge instanceof SpecialFrameBoundary) {
      return null;
    }
    Expression key = order.get(0).child();
    Literal offset =
        folded(order.get(0).isAscending() ? edge : new UnaryMinus(edge, conf.ansiEnabled()));
    DataType step = offset.dataType();
    Option<String> zone = Option.apply(conf.sessionLocalTimeZone());
    if (key.dataType() instanceof DateType) {
      if (step instanceof YearMonthIntervalType) {
        return new DateAddYMInterval(key, offset);
      }
      if (step instanceof IntegerType) {
        return new DateAdd(key, offset);
      }
      if (step.equals(
          new DayTimeIntervalType(DayTimeIntervalType.DAY(), DayTimeIntervalType.DAY()))) {
        return new DateAdd(key, folded(new ExtractANSIIntervalDays(offset)));
      }
    } else if (key.dataType() instanceof TimestampType
        || key.dataType() instanceof TimestampNTZType) {
      return step instanceof YearMonthIntervalType
          ? new TimestampAddYMInterval(key, offset, zone)
          : Timestamps.plus(key, offset, zone);
    } else if (step.equals(key.dataType())) {
      // A decimal edge may have more digits than any decimal type, so the engine adds the key.
      return step instanceof DecimalType ? offset : new Add(key, offset);
    }
    throw new StaysOnSpark(
        "the engine has no RANGE frame over %s with an offset of %s"
            .formatted(key.dataType().simpleString(), step.simpleString()));
  }
}
