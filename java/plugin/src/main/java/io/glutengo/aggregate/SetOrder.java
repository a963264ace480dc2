package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import io.glutengo.substrait.ExpressionTranslator;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructType;
import scala.util.Properties;

/** What the engine needs to give {@code collect_set} the order of Scala's hash set. */
public final class SetOrder {
  private static final boolean IS_SCALA_2_12 = Properties.versionNumberString().startsWith("2.12.");

  private SetOrder() {}

  /** Tells whether the engine can order a set that merges buffers, or evaluates its argument. */
  public static boolean isKnown(CollectSet set, boolean merges) {
    if (!IS_SCALA_2_12) {
      return true;
    }
    DataType type = set.child().dataType();
    if (type instanceof FloatType || type instanceof DoubleType) {
      // Whether it keeps both zeros depends on the collisions of every value, repeats included.
      return false;
    }
    boolean isNested = type instanceof ArrayType || type instanceof StructType;
    // A computed one is an object with another hash than its serialized bytes have.
    return !isNested || merges || set.child() instanceof Attribute;
  }

  public static List<FunctionOption> options(CollectSet set, ExpressionTranslator translator) {
    var options = new ArrayList<FunctionOption>();
    if (IS_SCALA_2_12) {
      options.add(FunctionOption.newBuilder().setName("scala").addPreference("2.12").build());
    }
    if (set.child().dataType() instanceof DecimalType decimal) {
      options.add(
          translator.slowPath(
              new Invoke(
                  new BoundReference(0, decimal, false),
                  "hashCode",
                  DataTypes.IntegerType,
                  Scala.seqOf(),
                  Scala.seqOf(),
                  true,
                  false,
                  true)));
    }
    return options;
  }
}
