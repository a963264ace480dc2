package io.glutengo.sort;

import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.substrait.proto.Expression;
import io.substrait.proto.FetchRel;
import io.substrait.proto.Rel;
import io.substrait.proto.SortField;
import io.substrait.proto.SortField.SortDirection;
import io.substrait.proto.SortRel;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import scala.collection.Seq;

/** Spark's orderings and limits, in Substrait. */
public final class SortRelations {
  private SortRelations() {}

  /** Requires that the engine can order rows so. */
  public static void requireSupported(Seq<SortOrder> ordering) {
    Supported.keys(Scala.seq(Scala.list(ordering).stream().map(SortOrder::child).toList()));
  }

  /** Returns an ordering's fields, and adds any computed keys to the input. */
  public static List<SortField> fields(Projection input, Seq<SortOrder> ordering) {
    return Scala.list(ordering).stream()
        .map(
            key ->
                SortField.newBuilder()
                    .setExpr(Relations.column(input.column(key.child())))
                    .setDirection(direction(key))
                    .build())
        .toList();
  }

  public static SortDirection direction(SortOrder key) {
    boolean nullsFirst = key.nullOrdering() instanceof NullsFirst$;
    if (key.isAscending()) {
      return nullsFirst
          ? SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST
          : SortDirection.SORT_DIRECTION_ASC_NULLS_LAST;
    }
    return nullsFirst
        ? SortDirection.SORT_DIRECTION_DESC_NULLS_FIRST
        : SortDirection.SORT_DIRECTION_DESC_NULLS_LAST;
  }

  static Rel sort(Projection input, Seq<SortOrder> ordering) {
    int firstComputed = input.width();
    var sort = SortRel.newBuilder().addAllSorts(fields(input, ordering));
    Rel sorted = Rel.newBuilder().setSort(sort.setInput(input.relation())).build();
    return input.withoutComputed(Relations.withOption(sorted, "firstComputed", firstComputed));
  }

  static Rel topN(Projection input, Seq<SortOrder> ordering, int limit) {
    return Relations.withOption(sort(input, ordering), "limit", limit);
  }

  /** As in Spark's nodes, the limit counts the skipped rows too, and is absent if negative. */
  public static Rel fetch(Rel input, int limit, int offset) {
    var fetch = FetchRel.newBuilder().setInput(input).setOffsetExpr(literal(offset));
    if (limit >= 0) {
      fetch.setCountExpr(literal(Math.max(limit - offset, 0)));
    }
    return Rel.newBuilder().setFetch(fetch).build();
  }

  private static Expression literal(long rows) {
    return Expression.newBuilder().setLiteral(Expression.Literal.newBuilder().setI64(rows)).build();
  }
}
