package io.glutengo.runtime;

import io.glutengo.arrow.Allocator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;

/** The Catalyst expressions of one pipeline, each prepared when the engine first needs it. */
final class CatalystExpressions {
  private final NativePlan plan;
  private final int partition;
  private final TaskContext context;
  private final Allocator allocator;

  // Taken from the thread that opens the pipeline, as another may pull it.
  private final SQLConf conf = SQLConf.get();
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  private List<Expression> expressions;
  private Evaluator[] evaluators;

  CatalystExpressions(NativePlan plan, int partition, TaskContext context, Allocator allocator) {
    this.plan = plan;
    this.partition = partition;
    this.context = context;
    this.allocator = allocator;
  }

  Evaluator get(int number) {
    if (evaluators == null || evaluators[number] == null) {
      SQLConf.withExistingConf(conf, () -> prepare(number));
    }
    return evaluators[number];
  }

  private Evaluator prepare(int number) {
    if (expressions == null) {
      expressions = plan.expressions(loader);
      evaluators = new Evaluator[expressions.size()];
    }
    evaluators[number] =
        new Evaluator(expressions.get(number), partition, context, conf, allocator);
    return evaluators[number];
  }
}
