package io.glutengo.expand;

import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.substrait.proto.ExpandRel;
import io.substrait.proto.Rel;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Builds the relation that yields each row once per projection. */
final class ExpandRelation {
  private ExpandRelation() {}

  static Rel of(Projection input, List<List<Expression>> projections) {
    var expand = ExpandRel.newBuilder();
    for (int column = 0; column < projections.get(0).size(); column++) {
      var sources = ExpandRel.SwitchingField.newBuilder();
      for (List<Expression> projection : projections) {
        sources.addDuplicates(Relations.column(input.column(projection.get(column))));
      }
      if (sources.getDuplicatesList().stream().distinct().count() == 1) {
        expand.addFieldsBuilder().setConsistentField(sources.getDuplicates(0));
      } else {
        expand.addFieldsBuilder().setSwitchingField(sources);
      }
    }
    Rel rel = Rel.newBuilder().setExpand(expand.setInput(input.relation())).build();
    return Relations.withOption(rel, "projections", projections.size());
  }
}
