package io.glutengo.substrait;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.QuaternaryExpression;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.TernaryExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;

/**
 * The smallest closed subtree that Spark must compute for an expression with no kernel. The engine
 * computes a child only if Spark would have on every row: not a lambda's body, a lazy branch, or
 * what is under a {@code try}.
 */
final class JvmSubtree {
  private final List<Expression> arguments = new ArrayList<>();
  private final Expression bound;

  JvmSubtree(Expression root) {
    bound = bindChildren(root, true);
  }

  /** Returns the subtree, with references to its arguments in their place. */
  Expression bound() {
    return bound;
  }

  List<Expression> arguments() {
    return arguments;
  }

  /** Returns whether the subtree may notice how often, or on which rows, it runs. */
  boolean isVolatile() {
    return !bound.deterministic() || Catalyst.tree(bound).anyMatch(JvmSubtree::hasEffects);
  }

  private static boolean hasEffects(Expression node) {
    return node instanceof UserDefinedExpression
        || node instanceof RaiseError
        || (node instanceof Invoke
            && Catalyst.invoked(node).filter(o -> Capabilities.isCatalyst(o.getClass())).isEmpty())
        || !Capabilities.isCatalyst(
            node instanceof StaticInvoke invoke ? invoke.staticObject() : node.getClass());
  }

  private Expression bindChildren(Expression parent, boolean alwaysComputed) {
    List<Expression> children = new ArrayList<>();
    boolean strict = alwaysComputed && computesFirstChild(parent);
    for (Expression child : Catalyst.children(parent)) {
      children.add(bind(child, strict));
      // A null may end the parent's work, but a UDF takes all its arguments.
      strict &= parent instanceof ScalaUDF || (child.foldable() && !child.nullable());
    }
    return Catalyst.withChildren(parent, children);
  }

  private static boolean computesFirstChild(Expression parent) {
    // The first two catch their child's errors. Division starts with its second child.
    if (parent instanceof TryEval
        || parent instanceof CheckOverflowInTableInsert
        || parent instanceof BinaryArithmetic) {
      return false;
    }
    return parent instanceof UnaryExpression
        || parent instanceof BinaryExpression
        || parent instanceof TernaryExpression
        || parent instanceof QuaternaryExpression
        || parent instanceof HigherOrderFunction
        || parent instanceof Invoke
        || parent instanceof StaticInvoke
        || parent instanceof ScalaUDF;
  }

  private Expression bind(Expression node, boolean alwaysComputed) {
    boolean isNative =
        Catalyst.isColumn(node)
            || (alwaysComputed
                && !node.foldable()
                && node.deterministic()
                && Kernel.of(Catalyst.unwrap(node)).isPresent());
    if (!isNative) {
      return bindChildren(node, alwaysComputed);
    }
    if (!arguments.contains(node)) {
      arguments.add(node);
    }
    return new BoundReference(arguments.indexOf(node), node.dataType(), node.nullable());
  }
}
