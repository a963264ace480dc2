package io.glutengo.substrait;

import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.PredicateHelper;
import org.apache.spark.sql.catalyst.optimizer.CombineFilters$;

/**
 * The order in which Spark's generated code tests a filter's conjuncts, which decides what fails.
 */
final class FilterOrder {
  // Any rule that mixes in the trait will do.
  private static final PredicateHelper PREDICATES = CombineFilters$.MODULE$;

  private FilterOrder() {}

  /** A column's null check comes just before its first use, and the other null checks come last. */
  static List<Expression> conjuncts(Expression condition) {
    List<Expression> tests = new ArrayList<>();
    List<Expression> nullChecks = new ArrayList<>();
    Set<ExprId> unchecked = new HashSet<>();
    for (Expression conjunct : Scala.list(PREDICATES.splitConjunctivePredicates(condition))) {
      if (conjunct instanceof IsNotNull check && PREDICATES.isNullIntolerant(check.child())) {
        nullChecks.add(check);
        columns(check).forEach(column -> unchecked.add(column.exprId()));
      } else {
        tests.add(conjunct);
      }
    }
    List<Expression> ordered = new ArrayList<>();
    for (Expression test : tests) {
      for (Attribute column : columns(test)) {
        if (unchecked.remove(column.exprId())) {
          Expression check = new IsNotNull(column);
          nullChecks.removeIf(check::semanticEquals);
          ordered.add(check);
        }
      }
      ordered.add(test);
    }
    ordered.addAll(nullChecks);
    return ordered;
  }

  private static List<Attribute> columns(Expression expression) {
    return Scala.list(expression.references().toSeq());
  }
}
