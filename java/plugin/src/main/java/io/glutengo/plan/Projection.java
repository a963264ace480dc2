package io.glutengo.plan;

import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.ProjectRel;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.EquivalentExpressions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.Metadata;

/** A relation's columns, followed by whichever computed ones the relation above it asks for. */
public final class Projection {
  private final Fragment fragment;
  private final Rel input;
  private final List<Attribute> attributes;
  private final List<Expression> computed = new ArrayList<>();
  private int eager;

  public Projection(Fragment fragment, Rel input, List<Attribute> attributes) {
    this.fragment = fragment;
    this.input = input;
    this.attributes = attributes;
  }

  /** Returns the position of an expression's value, adding a column unless one has it. */
  public int column(Expression expression) {
    if (expression instanceof Alias alias) {
      return column(alias.child());
    }
    if (expression instanceof Attribute attribute) {
      for (int i = 0; i < attributes.size(); i++) {
        if (attributes.get(i).exprId().equals(attribute.exprId())) {
          return i;
        }
      }
    }
    for (int i = 0; i < computed.size(); i++) {
      if (expression.deterministic() && computed.get(i).equals(expression)) {
        return attributes.size() + i;
      }
    }
    computed.add(expression);
    return width() - 1;
  }

  /**
   * Adds the subexpressions that Spark's generated code computes ahead of these values because they
   * repeat, and so fails on even where a null skips every use. Call it before {@link #column}.
   */
  public Projection withRepeatedPartsOf(List<Expression> values) {
    SQLConf conf = fragment.conf();
    if (conf.subexpressionEliminationEnabled()) {
      var equivalents =
          new EquivalentExpressions(conf.subexpressionEliminationSkipForShotcutExpr());
      values.forEach(value -> equivalents.addExprTree(value, equivalents.addExprTree$default$2()));
      for (Expression repeated : Scala.<Expression>list(equivalents.getCommonSubexpressions())) {
        // The engine shares no UDF's result, so this would be one more call.
        if (!repeated.exists(UserDefinedExpression.class::isInstance)
            && SubstraitTypes.isSupported(repeated.dataType())) {
          column(repeated);
        }
      }
      eager = computed.size();
    }
    return this;
  }

  public int width() {
    return attributes.size() + computed.size();
  }

  /** Returns an attribute for each column so far. */
  public List<Attribute> attributes() {
    var all = new ArrayList<>(attributes);
    computed.forEach(value -> all.add(attributeFor(value)));
    return all;
  }

  /** Returns a new attribute of an expression's type. */
  public static Attribute attributeFor(Expression value) {
    return new AttributeReference(
        "column",
        value.dataType(),
        value.nullable(),
        Metadata.empty(),
        NamedExpression.newExprId(),
        Scala.<String>seqOf());
  }

  /** Returns the relation with all the columns so far. */
  public Rel relation() {
    if (computed.isEmpty()) {
      return input;
    }
    var project = ProjectRel.newBuilder().setInput(input);
    computed.forEach(value -> project.addExpressions(fragment.expression(value, attributes)));
    Rel rel = Rel.newBuilder().setProject(project).build();
    return eager == 0 ? rel : Relations.withOption(rel, "eager", eager);
  }

  /** Returns the relation that has just these expressions as its columns. */
  public Rel select(List<? extends Expression> expressions) {
    List<Integer> columns = expressions.stream().map(this::column).toList();
    return Relations.emit(relation(), columns);
  }

  /** Drops the computed columns from a relation that has passed all columns through. */
  public Rel withoutComputed(Rel above) {
    return computed.isEmpty()
        ? above
        : Relations.emit(above, IntStream.range(0, attributes.size()).boxed().toList());
  }
}
