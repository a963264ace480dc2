package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper;
import org.apache.spark.sql.types.DecimalType;

/**
 * The percentiles, {@code mode} and {@code approx_count_distinct}. The engine takes their first
 * argument, and the others as options.
 */
public final class Summaries {
  /** So many digits survive the way through a double, however the JDK prints it. */
  private static final int FAITHFUL_DIGITS = 15;

  private static final int LOWEST_PRECISION = 4;

  private Summaries() {}

  public static boolean includes(Expression function) {
    return hasPercentages(function)
        || function instanceof Mode
        || function instanceof HyperLogLogPlusPlus;
  }

  private static boolean hasPercentages(Expression function) {
    return function instanceof PercentileBase || function instanceof ApproximatePercentile;
  }

  /** Tells whether the engine computes a call that matches one of its signatures. */
  public static boolean isSupported(Expression function, boolean finishes) {
    // Spark hashes a decimal for mode by way of a double, and makes one from an estimate.
    if ((function instanceof Mode || (finishes && function instanceof ApproximatePercentile))
        && function.children().head().dataType() instanceof DecimalType decimal
        && decimal.precision() > FAITHFUL_DIGITS) {
      return false;
    }
    if (function instanceof PercentileBase percentile
        && !(percentile.frequencyExpression() instanceof Literal frequency
            && frequency.value() instanceof Number times
            && times.longValue() == 1)) {
      return false;
    }
    return !hasPercentages(function)
        || (constant(function, 1).length > 0
            && Arrays.stream(constant(function, 1)).noneMatch(Double::isNaN));
  }

  public static List<FunctionOption> options(Expression function, boolean finishes) {
    var options = new ArrayList<FunctionOption>();
    if (hasPercentages(function)) {
      options.add(option("percentages", constant(function, 1)));
    }
    if (function instanceof ApproximatePercentile) {
      options.add(option("accuracy", constant(function, 2)));
    }
    if (function instanceof HyperLogLogPlusPlus sketch) {
      // The last word has room to spare, but less than for twice the registers.
      int room = sketch.hllppHelper().numWords() * HyperLogLogPlusPlusHelper.REGISTERS_PER_WORD();
      int precision = Integer.numberOfTrailingZeros(Integer.highestOneBit(room));
      int row = precision - LOWEST_PRECISION;
      options.add(option("precision", precision));
      if (finishes && row < HyperLogLogPlusPlusHelper.THRESHOLDS().length) {
        options.add(option("threshold", HyperLogLogPlusPlusHelper.THRESHOLDS()[row]));
        options.add(option("rawEstimates", HyperLogLogPlusPlusHelper.RAW_ESTIMATE_DATA()[row]));
        options.add(option("biases", HyperLogLogPlusPlusHelper.BIAS_DATA()[row]));
      }
    }
    return options;
  }

  /** Spark's analyzer has evaluated these arguments, and found them not null. */
  private static double[] constant(Expression function, int position) {
    Object value =
        Scala.<Expression>list(function.children()).get(position).eval(InternalRow.empty());
    return value instanceof ArrayData array
        ? array.toDoubleArray()
        : new double[] {((Number) value).doubleValue()};
  }

  private static FunctionOption option(String name, double... numbers) {
    String text =
        Arrays.stream(numbers).mapToObj(Double::toString).collect(Collectors.joining(","));
    return FunctionOption.newBuilder().setName(name).addPreference(text).build();
  }
}
