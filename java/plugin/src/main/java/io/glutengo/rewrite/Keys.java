package io.glutengo.rewrite;

import io.glutengo.plan.Failures;
import io.glutengo.plan.Scala;
import io.glutengo.substrait.SubstraitTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import scala.collection.Seq;

/**
 * Some of a join's keys, by their position in it, as they are spelled at one node below it. Each is
 * a column or a widening of one, and so is null where its column is and cannot fail.
 */
record Keys(SortedMap<Integer, Expression> byPosition) {

  static Keys of(List<Expression> keys) {
    var all = new TreeMap<Integer, Expression>();
    keys.forEach(key -> all.put(all.size(), key));
    return new Keys(all).map(key -> key);
  }

  static boolean isPlain(Expression key) {
    if (key instanceof Cast cast) {
      return Failures.widens(cast) && isPlain(cast.child()) && hasOneSpelling(key.dataType());
    }
    return key instanceof Attribute && hasOneSpelling(key.dataType());
  }

  /** Equal floats and collated strings may differ, and then show which of them a plan kept. */
  static boolean hasOneSpelling(DataType type) {
    return type instanceof AtomicType
        && SubstraitTypes.isUnderstood(type)
        && !(type instanceof FloatType || type instanceof DoubleType);
  }

  boolean isEmpty() {
    return byPosition.isEmpty();
  }

  List<Expression> values() {
    return List.copyOf(byPosition.values());
  }

  /** Returns the other keys that are at these keys' positions. */
  Keys pick(Keys others) {
    var picked = new TreeMap<>(others.byPosition);
    picked.keySet().retainAll(byPosition.keySet());
    return new Keys(picked);
  }

  /** Spells each key anew, and drops those that are then no longer plain, or are null. */
  Keys map(UnaryOperator<Expression> change) {
    var changed = new TreeMap<Integer, Expression>();
    byPosition.forEach((position, key) -> changed.put(position, change.apply(key)));
    changed.values().removeIf(key -> key == null || !isPlain(key));
    return new Keys(changed);
  }

  /** Returns the keys that a node takes unchanged from one of its inputs, as that spells them. */
  Keys below(LogicalPlan node, int input) {
    LogicalPlan child = node.children().apply(input);
    if (node instanceof Project project) {
      return substituted(Trees.definitions(project.projectList()));
    } else if (node instanceof Aggregate aggregate) {
      return substituted(Trees.definitions(aggregate.aggregateExpressions()))
          .among(aggregate.groupingExpressions());
    } else if (node instanceof Window window) {
      return among(window.partitionSpec());
    } else if (node instanceof Union) {
      var columns = new HashMap<ExprId, Expression>();
      for (int i = 0; i < child.output().size(); i++) {
        columns.put(node.output().apply(i).exprId(), child.output().apply(i));
      }
      return substituted(columns);
    }
    boolean passes =
        node instanceof Filter || node instanceof Join || node instanceof RebalancePartitions;
    return map(key -> passes && Trees.readsOnly(key, child) ? key : null);
  }

  /** Returns what a join finds equal to these keys of one side, on its other side. */
  Keys across(JoinSide side) {
    var equal = new HashMap<ExprId, Expression>();
    for (int i = 0; i < side.keys().size(); i++) {
      if (side.keys().get(i) instanceof Attribute column) {
        equal.put(column.exprId(), side.otherKeys().get(i));
      }
    }
    return substituted(equal).map(key -> Trees.readsOnly(key, side.other()) ? key : null);
  }

  private Keys substituted(Map<ExprId, Expression> values) {
    return map(key -> Trees.substitute(key, values));
  }

  private Keys among(Seq<Expression> columns) {
    Set<ExprId> ids =
        Trees.references(Scala.list(columns).stream().filter(Attribute.class::isInstance).toList());
    return map(key -> ids.containsAll(Trees.references(List.of(key))) ? key : null);
  }
}
