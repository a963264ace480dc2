package io.glutengo.substrait;

import io.glutengo.plan.NativeNode;
import io.glutengo.plan.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import scala.collection.Seq;

/**
 * The rows of a generator that gives a list, as an array of structs. It has the generator's
 * arguments and its name in the capability table, so a kernel can compute it and defer rows as for
 * any function.
 */
public final class GeneratedRows extends Expression
    implements CodegenFallback, NativeNode, Serializable {
  private static final long serialVersionUID = 1L;

  private final Expression generator;

  public GeneratedRows(Expression generator) {
    this.generator = generator;
  }

  Expression generator() {
    return generator;
  }

  @Override
  public Object eval(InternalRow input) {
    return new GenericArrayData(Scala.list((Seq<?>) generator.eval(input)).toArray());
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    return CodegenFallback.super.doGenCode(context, code);
  }

  @Override
  public DataType dataType() {
    return generator.dataType();
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public List<Object> arguments() {
    return List.of(generator);
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(generator.children());
  }

  /** Overrides Spark's method under Scala 2.12. */
  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return withChildren(children);
  }

  /** Overrides Spark's method under Scala 2.13. */
  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withChildren(children);
  }

  private Expression withChildren(Seq<Expression> children) {
    return new GeneratedRows(generator.withNewChildren(Scala.seq(children)));
  }

  @Override
  public boolean equals(Object other) {
    return sameArguments(other);
  }

  @Override
  public int hashCode() {
    return generator.hashCode();
  }
}
