package io.glutengo.estimate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.types.Decimal;

/** The share of rows that conditions keep, if values are uniform and columns independent. */
public final class Selectivity {
  private static final double OF_ANY_TEST = 1.0 / 3;
  private static final double OF_A_PATTERN = 0.1;

  /** The input, whose columns each conjunct narrows for the next. */
  private final Estimate input;

  private final Map<ExprId, Column> columns;

  private Selectivity(Estimate of) {
    columns = new HashMap<>(of.columns());
    input = new Estimate(of.rows(), of.mostRows(), columns, of.known());
  }

  public static double of(Expression condition, Estimate input) {
    return new Selectivity(input).share(condition);
  }

  static Estimate filter(List<Expression> conjuncts, Estimate input) {
    var selectivity = new Selectivity(input);
    double rows = input.rows();
    for (Expression conjunct : conjuncts) {
      rows *= selectivity.share(conjunct);
    }
    return selectivity.input.withRows(Math.max(1, rows), input.mostRows());
  }

  /** Returns one of Catalyst's values as a number, or NaN. */
  static double number(Object value) {
    if (value instanceof Decimal decimal) {
      return decimal.toDouble();
    }
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  private double share(Expression condition) {
    if (condition instanceof And and) {
      return share(and.left()) * share(and.right());
    } else if (condition instanceof Or or) {
      return 1 - (1 - of(or.left(), input)) * (1 - of(or.right(), input));
    } else if (condition instanceof Not not) {
      return Math.max(OF_A_PATTERN, 1 - of(not.child(), input));
    } else if (condition instanceof IsNotNull test) {
      return 1 - input.column(test.child()).nullShare();
    } else if (condition instanceof IsNull test) {
      // An outer join adds nulls that no footer counts.
      return Math.max(OF_A_PATTERN, input.column(test.child()).nullShare());
    } else if (condition instanceof In in) {
      return among(in.value(), in.list().size());
    } else if (condition instanceof InSet in) {
      return among(in.child(), in.hset().size());
    } else if (condition instanceof BinaryComparison comparison) {
      return comparison(comparison);
    } else if (condition instanceof Like || condition instanceof StringPredicate) {
      return OF_A_PATTERN;
    }
    // These repeat a join's work, and the join's estimate has it.
    boolean repeats =
        condition instanceof DynamicPruning || condition instanceof BloomFilterMightContain;
    return repeats || condition instanceof Literal ? 1 : OF_ANY_TEST;
  }

  private double comparison(BinaryComparison comparison) {
    boolean flipped = comparison.left().references().isEmpty();
    Expression value = flipped ? comparison.right() : comparison.left();
    Expression bound = flipped ? comparison.left() : comparison.right();
    if (comparison instanceof EqualTo || comparison instanceof EqualNullSafe) {
      return bound.references().isEmpty()
          ? among(value, 1)
          : 1 / Math.max(input.column(value).distinct(), input.column(bound).distinct());
    }
    Column column = input.column(value);
    double limit = bound instanceof Literal literal ? number(literal.value()) : Double.NaN;
    if (!Double.isFinite(limit + column.span()) || column.span() == 0) {
      return OF_ANY_TEST;
    }
    // Timestamps may be stored in other units, and unsampled files may hold other values.
    if (limit < column.min() - column.span() || limit > column.max() + column.span()) {
      return OF_ANY_TEST;
    }
    boolean above =
        (comparison instanceof GreaterThan || comparison instanceof GreaterThanOrEqual) != flipped;
    limit = Math.min(Math.max(limit, column.min()), column.max());
    double low = above ? limit : column.min();
    double high = above ? column.max() : limit;
    double share = Math.min(1, (high - low) / column.span() + 1 / column.domain());
    return narrow(value, column.narrowed(share, low, high), share);
  }

  private double among(Expression value, int count) {
    Column column = input.column(value);
    double share = Math.min(1, count / column.domain());
    return narrow(value, column.narrowed(share, column.min(), column.max()), share);
  }

  private double narrow(Expression value, Column narrowed, double share) {
    if (value instanceof Attribute attribute) {
      columns.put(attribute.exprId(), narrowed);
    }
    return share;
  }
}
