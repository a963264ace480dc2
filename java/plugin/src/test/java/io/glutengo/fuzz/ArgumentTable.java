package io.glutengo.fuzz;

import io.glutengo.calls.Call;
import io.glutengo.calls.Call.Argument;
import io.glutengo.calls.Pool;
import io.glutengo.testing.Dice;
import io.glutengo.testing.TestSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Random arguments for some calls, saved as the Parquet tables "plain" and "dictionary". */
final class ArgumentTable {
  /** The rows whose {@code id} is below this have only ordinary values. */
  static final int USUAL_ROWS = 100;

  private static final int ROWS = 1000;

  private final Map<Pool, PoolValues> pools = new HashMap<>();
  private final Map<Argument, Object[]> columns = new LinkedHashMap<>();
  private final List<Literal> constants = new ArrayList<>();

  ArgumentTable(TestSession session, List<Call> calls, Dice dice) {
    session.define("constant", number -> constants.get((int) number.eval(null)));
    var items = new ArrayList<>(List.of("int(id) AS id"));
    for (Argument column :
        calls.stream().flatMap(c -> c.arguments().stream()).distinct().toList()) {
      var values =
          pools.computeIfAbsent(column.pool(), pool -> new PoolValues(session, pool, dice));
      var cells = new Object[ROWS];
      for (int row = 0; row < ROWS; row++) {
        cells[row] = row < USUAL_ROWS ? values.usual() : values.any();
      }
      columns.put(column, cells);
      var all = new Literal(new GenericArrayData(cells), DataTypes.createArrayType(values.type()));
      items.add("%s[id] AS %s".formatted(inline(all), column.column()));
    }
    session.setUp(
        ("CREATE TABLE plain USING parquet OPTIONS ('parquet.enable.dictionary' false)"
                + " AS SELECT %s FROM range(0, %d, 1, 1)")
            .formatted(String.join(", ", items), ROWS));
    session.setUp("CREATE TABLE dictionary USING parquet AS TABLE plain");
  }

  /** Returns SQL that stands for exactly this value in this session. */
  String inline(Literal value) {
    constants.add(value);
    return "constant(%d)".formatted(constants.size() - 1);
  }

  /** Returns a random value that an argument could have. */
  Literal random(Argument argument) {
    PoolValues values = pools.get(argument.pool());
    return new Literal(values.any(), values.type());
  }

  Literal value(Argument argument, int row) {
    return new Literal(columns.get(argument)[row], pools.get(argument.pool()).type());
  }

  /** Returns SQL for a value, for people to read and run. */
  static String sql(Literal value) {
    if (value.value() instanceof UTF8String text && !text.toString().matches("[ -~]*")) {
      return "string(X'%s')".formatted(HexFormat.of().formatHex(text.getBytes()));
    }
    try {
      return value.sql();
    } catch (RuntimeException beyondSparksFormatter) {
      return String.valueOf(value.value());
    }
  }
}
