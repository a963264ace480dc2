package io.glutengo.estimate;

import io.glutengo.plan.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.NumericType;

/**
 * The output of a plan.
 *
 * @param mostRows a bound that holds however wrong the guesses about filters and keys are
 * @param known whether every table below has a number of rows, without which this means nothing
 */
public record Estimate(double rows, double mostRows, Map<ExprId, Column> columns, boolean known) {

  public Column column(Expression value) {
    if (value instanceof Alias alias) {
      return column(alias.child());
    }
    if (value instanceof Attribute attribute && columns.containsKey(attribute.exprId())) {
      return columns.get(attribute.exprId()).withAtMost(Math.max(1, rows));
    }
    if (value instanceof Cast cast
        && cast.dataType() instanceof NumericType
        && cast.child().dataType() instanceof NumericType) {
      return column(cast.child());
    }
    if (value instanceof Literal literal) {
      double width = Column.SLOT + String.valueOf(literal.value()).length();
      return new Column(1, 1, 1, Double.NaN, Double.NaN, 0, width);
    }
    return !(value instanceof Attribute) && value.references().size() == 1
        ? column(value.references().iterator().next()).mappedTo(value.dataType())
        : Column.unknown(value.dataType(), Math.max(1, rows));
  }

  public List<Column> columns(List<? extends Expression> values) {
    return values.stream().map(this::column).toList();
  }

  /** Returns the likely bytes of a value in one of Spark's rows. */
  public double width(Expression value) {
    double width = column(value).width();
    return Double.isNaN(width) ? Column.SLOT + value.dataType().defaultSize() : width;
  }

  /** Returns the likely size of some columns, as Spark's rows would measure. */
  public double bytes(List<? extends Expression> values) {
    return rows * (Column.SLOT + values.stream().mapToDouble(this::width).sum());
  }

  /** Returns the size of {@link #mostRows}, or infinity if a width is a guess. */
  public double mostBytes(scala.collection.Seq<Attribute> output) {
    double width = columns(Scala.list(output)).stream().mapToDouble(Column::width).sum();
    return Double.isNaN(width) ? Double.POSITIVE_INFINITY : mostRows * (Column.SLOT + width);
  }

  /** Returns how many combinations of some values there are. */
  public double groups(List<? extends Expression> keys) {
    var byTable = new HashMap<Double, Double>();
    columns(keys).forEach(key -> byTable.merge(key.tableRows(), key.distinct(), (a, b) -> a * b));
    double groups = 1;
    for (var table : byTable.entrySet()) {
      groups *= Math.min(table.getKey(), table.getValue());
    }
    return Math.max(1, Math.min(groups, rows));
  }

  Estimate withRows(double likely, double most) {
    return new Estimate(Math.min(likely, most), most, columns, known);
  }
}
