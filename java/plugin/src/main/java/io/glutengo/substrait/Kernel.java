package io.glutengo.substrait;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Or;

/** How the engine computes one call. */
record Kernel(Signature signature, Closure closure) {
  static Optional<Kernel> of(Expression call) {
    // A random sequence depends on the rows that reach it, and only branches skip rows as Spark
    // does.
    boolean branches =
        call instanceof ConditionalExpression || call instanceof And || call instanceof Or;
    if (!call.deterministic() && !branches) {
      return Optional.empty();
    }
    return Capabilities.signatureOf(call)
        .flatMap(signature -> Closure.of(call).map(closure -> new Kernel(signature, closure)));
  }
}
