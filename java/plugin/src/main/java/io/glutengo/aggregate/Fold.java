package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The JVM expression through which the engine runs Spark's code for an aggregate function. A row is
 * the function's input and then a step, which names one of a few buffers and says what to do with
 * it. The value is null, or an array of one struct: the buffer or the result.
 */
final class Fold extends Expression implements CodegenFallback, Serializable {
  private static final long serialVersionUID = 1L;

  // The parts of a step, as in the engine's reducer.go.
  private static final int OPENS = 1;
  private static final int BLANK = 2;
  private static final int YIELDS = 4;
  private static final int SLOT_SHIFT = 3;

  private final BoundFunction function;
  private final StructType output;
  private final Expression[] columns;
  private InternalRow[] slots = new InternalRow[1];

  Fold(BoundFunction function, List<DataType> input, StructType output) {
    this.function = function;
    this.output = output;
    var references = new ArrayList<Expression>();
    input.forEach(type -> references.add(new BoundReference(references.size(), type, true)));
    references.add(new BoundReference(references.size(), DataTypes.IntegerType, false));
    this.columns = references.toArray(Expression[]::new);
  }

  @Override
  public Object eval(InternalRow row) {
    int step = row.getInt(columns.length - 1);
    int slot = step >> SLOT_SHIFT;
    if (slot >= slots.length) {
      slots = Arrays.copyOf(slots, 2 * slot);
    }
    if (slots[slot] == null || (step & OPENS) != 0) {
      slots[slot] = function.newBuffer();
    }
    InternalRow buffer = slots[slot];
    if ((step & BLANK) == 0) {
      function.add(buffer, row);
    }
    if ((step & YIELDS) == 0) {
      return null;
    }
    if (slot != 0) {
      slots[slot] = null;
    }
    return new GenericArrayData(new Object[] {function.output(buffer)});
  }

  @Override
  public DataType dataType() {
    return DataTypes.createArrayType(output);
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seqOf(columns);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    return CodegenFallback.super.doGenCode(context, code);
  }

  /** Overrides Spark's method under Scala 2.12. The children only give the row's types. */
  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return this;
  }

  /** Overrides Spark's method under Scala 2.13. */
  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return this;
  }

  @Override
  public int productArity() {
    return 0;
  }

  @Override
  public Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof Fold;
  }
}
