package io.glutengo.expand;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.plan.Supported;
import io.glutengo.substrait.GeneratedRows;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CollectionGenerator;
import org.apache.spark.sql.catalyst.expressions.Explode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PosExplode;
import org.apache.spark.sql.catalyst.expressions.ReplicateRows;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.Seq;

/** Joins each row with the rows that a generator makes of it. */
public final class GenerateExecTransformer extends MirrorExec<GenerateExec> {
  private static final long serialVersionUID = 1L;
  private static final Set<Class<?>> GENERATORS =
      Set.of(
          Explode.class,
          PosExplode.class,
          Inline.class,
          JsonTuple.class,
          Stack.class,
          ReplicateRows.class);

  private final Expression generator;
  private final Seq<Attribute> repeated;
  private final boolean outer;
  private final Seq<Attribute> generated;
  private final SparkPlan child;

  public GenerateExecTransformer(
      Expression generator,
      Seq<Attribute> repeated,
      boolean outer,
      Seq<Attribute> generated,
      SparkPlan child) {
    super(generator, repeated, outer, generated, child);
    this.generator = generator;
    this.repeated = repeated;
    this.outer = outer;
    this.generated = generated;
    this.child = child;
  }

  public static SparkPlan offload(GenerateExec generate) {
    var generator = (Expression) generate.generator();
    if (!GENERATORS.contains(generator.getClass())) {
      throw new StaysOnSpark("the generator " + generator.prettyName() + " is not supported");
    }
    List<Expression> arguments = Scala.list(generator.children());
    arguments.forEach(Supported::expression);
    // A stack has a projection per row, so its plan must not outgrow its arguments.
    if (generator instanceof Stack stack && rowsOf(stack) >= arguments.size()) {
      throw new StaysOnSpark("the stack has more rows than values");
    }
    return new GenerateExecTransformer(
        generator,
        generate.requiredChildOutput(),
        generate.outer(),
        generate.generatorOutput(),
        generate.child());
  }

  private static int rowsOf(Stack stack) {
    return (Integer) stack.children().head().eval(null);
  }

  @Override
  protected GenerateExec newOriginal() {
    return new GenerateExec(
        (Generator) generator, Scala.seq(repeated), outer, Scala.seq(generated), child);
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows || !deterministic();
  }

  @Override
  protected Rel relation(Fragment fragment) {
    Projection input = fragment.projection(child);
    Expression planned =
        generator instanceof JsonTuple ? new Inline(new GeneratedRows(generator)) : generator;
    List<Expression> arguments = Scala.list(planned.children());
    if (generator instanceof Stack stack) {
      return stack(input, rowsOf(stack), arguments.subList(1, arguments.size()));
    }
    List<Expression> columns = Scala.list(repeated);
    columns.addAll(arguments.subList(1, arguments.size()));
    columns.add(arguments.get(0));
    if (planned instanceof CollectionGenerator collection) {
      Rel explode = Relations.extension("explode", input.select(columns));
      explode = Relations.withOption(explode, "outer", outer);
      explode = Relations.withOption(explode, "position", collection.position());
      return Relations.withOption(explode, "inline", collection.inline());
    }
    return Relations.emit(
        Relations.extension("replicate", input.select(columns)),
        IntStream.range(0, columns.size() - 1).boxed().toList());
  }

  private Rel stack(Projection input, int rows, List<Expression> values) {
    var projections = new ArrayList<List<Expression>>();
    int next = 0;
    for (int row = 0; row < rows; row++) {
      List<Expression> projection = Scala.list(repeated);
      for (Attribute column : Scala.<Attribute>list(generated)) {
        projection.add(
            next < values.size() ? values.get(next++) : new Literal(null, column.dataType()));
      }
      projections.add(projection);
    }
    return ExpandRelation.of(input, projections);
  }
}
