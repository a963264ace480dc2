package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.StructType;

/** One of Spark's aggregate functions in one mode, bound to the columns of its input. */
sealed interface BoundFunction extends Serializable {
  InternalRow newBuffer();

  /** Updates a buffer with a row of arguments, or merges into it a row that is a buffer. */
  void add(InternalRow buffer, InternalRow row);

  /** Returns the result as a row of one field, or the buffer as Spark passes it on. */
  InternalRow output(InternalRow buffer);

  /** A function whose buffer offsets are zero. */
  record Imperative(
      ImperativeAggregate function, StructType schema, boolean merges, boolean finishes)
      implements BoundFunction {

    @Override
    public InternalRow newBuffer() {
      var buffer = new SpecificInternalRow(schema);
      function.initialize(buffer);
      return buffer;
    }

    @Override
    public void add(InternalRow buffer, InternalRow row) {
      if (merges) {
        function.merge(buffer, row);
      } else {
        function.update(buffer, row);
      }
    }

    @Override
    public InternalRow output(InternalRow buffer) {
      if (finishes) {
        return new GenericInternalRow(new Object[] {function.eval(buffer)});
      }
      if (function instanceof TypedImperativeAggregate<?> typed) {
        typed.serializeAggregateBufferInPlace(buffer);
      }
      return buffer;
    }
  }

  /** A function given by expressions over the buffer's fields, followed by the row's. */
  final class Declarative implements BoundFunction {
    private static final long serialVersionUID = 1L;

    private final StructType schema;
    private final List<Expression> initial;
    private final List<Expression> next;
    private final List<Expression> output;

    private transient MutableProjection initialize;
    private transient MutableProjection advance;
    private transient MutableProjection finish;
    private transient JoinedRow joined;

    Declarative(
        StructType schema,
        List<Expression> initial,
        List<Expression> next,
        List<Expression> output) {
      this.schema = schema;
      this.initial = initial;
      this.next = next;
      this.output = output;
    }

    @Override
    public InternalRow newBuffer() {
      if (joined == null) {
        initialize = MutableProjection.create(Scala.seq(initial));
        advance = MutableProjection.create(Scala.seq(next));
        finish = MutableProjection.create(Scala.seq(output));
        joined = new JoinedRow();
      }
      return initialize.target(new SpecificInternalRow(schema)).apply(InternalRow.empty());
    }

    @Override
    public void add(InternalRow buffer, InternalRow row) {
      advance.target(buffer).apply(joined.apply(buffer, row));
    }

    @Override
    public InternalRow output(InternalRow buffer) {
      return finish.apply(buffer);
    }
  }
}
