package io.glutengo.substrait;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.plan.Projection;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SoundEx;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class ExpressionTranslatorTest {
  @Test
  void anArgumentMayBeNullIfItsInputColumnMay() {
    Attribute column = Projection.attributeFor(new Literal(null, DataTypes.StringType));
    var translator = new ExpressionTranslator();
    translator.translate(new SoundEx(column.withNullability(false)), List.of(column));
    assertEquals(
        List.of(new SoundEx(new BoundReference(0, DataTypes.StringType, true))),
        translator.catalystExpressions());
  }
}
