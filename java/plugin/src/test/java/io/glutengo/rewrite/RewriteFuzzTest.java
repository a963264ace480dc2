package io.glutengo.rewrite;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.glutengo.Setting;
import io.glutengo.Settings;
import io.glutengo.testing.Dice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Random joins and aggregates, with random rewrites on, give the answers of plain Spark. */
class RewriteFuzzTest {
  private static final int SEED = Integer.getInteger("glutengo.fuzz.seed", 1);

  /** A table, its keys by the table whose id each holds, and its columns of small numbers. */
  private record Table(String name, Map<String, String> keys, List<String> numbers) {}

  private static final List<Table> TABLES =
      List.of(
          new Table(
              "sales",
              new TreeMap<>(
                  Map.of("sales", "id", "customers", "customer", "items", "item", "days", "day")),
              List.of("units", "day", "item")),
          new Table(
              "returns", new TreeMap<>(Map.of("sales", "sale", "items", "item")), List.of("units")),
          new Table(
              "customers",
              new TreeMap<>(Map.of("customers", "id", "regions", "region")),
              List.of("region")),
          new Table("items", Map.of("items", "id"), List.of("brand")),
          new Table("days", Map.of("days", "id"), List.of("week")),
          new Table("regions", Map.of("regions", "id"), List.of("id")));

  private static final List<Setting<Boolean>> REWRITES =
      List.of(
          Settings.BROADCAST_BY_SIZE,
          Settings.RUNTIME_FILTERS,
          Settings.JOIN_ORDER,
          Settings.GROUPING_SETS,
          Settings.EARLY_AGGREGATION,
          Settings.SHARED_AGGREGATES,
          Settings.MEASURED_SIDES,
          Settings.SMALL_SORTS);

  private final Dice dice = new Dice(SEED);

  @TestFactory
  Stream<DynamicTest> quick() {
    return queries(15 * Integer.getInteger("glutengo.fuzz.seeds", 1));
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> full() {
    return queries(150);
  }

  private Stream<DynamicTest> queries(int count) {
    var shop = new Shop();
    return IntStream.range(0, count).mapToObj(i -> test(i, shop)).onClose(shop::close);
  }

  private DynamicTest test(int number, Shop shop) {
    var settings = new TreeMap<String, String>();
    REWRITES.stream().filter(r -> dice.oneIn(5)).forEach(r -> settings.put(r.key(), "false"));
    settings.put(Settings.STATISTICS_SCALE.key(), dice.pick("1000", "10000", "1000000"));
    settings.put("spark.sql.autoBroadcastJoinThreshold", dice.pick("1", "1", "2k"));
    settings.put("spark.sql.adaptive.enabled", dice.pick("true", "true", "true", "false"));
    settings.put("spark.driver.maxResultSize", dice.pick("8k", "80k", "1g"));
    String query = query();
    return dynamicTest(
        "query " + number,
        () -> {
          try {
            shop.run(settings, query);
          } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(settings + "\n" + query + "\n" + e.getMessage(), e);
          }
        });
  }

  private String query() {
    var from = new StringBuilder("sales t0");
    var visible = new LinkedHashMap<>(Map.of("t0", TABLES.get(0)));
    int joins = dice.between(1, 4);
    for (int i = 1; i <= joins; i++) {
      String earlier = dice.pick(List.copyOf(visible.keySet()));
      String domain = dice.pick(List.copyOf(visible.get(earlier).keys.keySet()));
      // Only one join may multiply the rows much.
      boolean byId = i > 1 || dice.oneIn(2);
      Table table =
          dice.pick(
              TABLES.stream()
                  .filter(t -> byId ? t.name.equals(domain) : t.keys.containsKey(domain))
                  .toList());
      String alias = "t" + i;
      String type = dice.oneIn(3) ? dice.pick("LEFT", "RIGHT", "FULL", "SEMI", "ANTI") : "INNER";
      from.append(
          "\n%s JOIN %s %s ON %s.%s %s %3$s.%s"
              .formatted(
                  type,
                  source(table, domain),
                  alias,
                  earlier,
                  visible.get(earlier).keys.get(domain),
                  dice.oneIn(10) ? "<=>" : "=",
                  table.keys.get(domain)));
      if (dice.oneIn(4)) {
        from.append(" AND %s <= %s".formatted(number(visible), number(Map.of(alias, table))));
      }
      if (!List.of("SEMI", "ANTI").contains(type)) {
        visible.put(alias, table);
      }
    }
    List<String> keys = dice.several(0, 2, () -> number(visible)).stream().distinct().toList();
    String grouping =
        dice.pick("%s", "%s", "ROLLUP (%s)", "CUBE (%s)").formatted(String.join(", ", keys));
    String groupBy = keys.isEmpty() ? "" : "GROUP BY " + grouping;
    String call = call(visible);
    String query =
        String.join(
            "\nUNION ALL\n",
            dice.several(
                1,
                2,
                () ->
                    aggregate(visible, from, keys, dice.oneIn(2) ? call : call(visible), groupBy)));
    if (dice.oneIn(5)) {
      String total = aggregate(visible, from, List.of(), call, "");
      return "SELECT * FROM (%s) WHERE n * 50 > (SELECT n FROM (%s))".formatted(query, total);
    }
    return query + (dice.oneIn(2) ? "\nORDER BY n" : "");
  }

  private String aggregate(
      Map<String, Table> visible,
      CharSequence from,
      List<String> keys,
      String call,
      String grouping) {
    var results = new ArrayList<>(keys);
    results.add("count(*) n");
    results.add(call);
    List<String> filters =
        dice.several(
            0, 2, () -> test(!keys.isEmpty() && dice.oneIn(2) ? dice.pick(keys) : number(visible)));
    return "SELECT %s FROM %s\n%s %s"
        .formatted(
            String.join(", ", results),
            from,
            filters.isEmpty() ? "" : "WHERE " + String.join(" AND ", filters),
            grouping);
  }

  private String call(Map<String, Table> visible) {
    String value = dice.oneIn(4) ? number(visible) : dice.pick("t0.price", "t0.price", "t0.units");
    String argument =
        dice.pick("%s", "%s", "%s * 1.5", "%1$s * %1$s * %1$s * 1.0", "nullif(%s + 1.0, 3)");
    return dice.pick("sum", "avg", "min", "count") + "(" + argument.formatted(value) + ")";
  }

  private String source(Table table, String domain) {
    String key = table.keys.get(domain);
    List<String> columns =
        Stream.concat(table.keys.values().stream(), table.numbers.stream()).distinct().toList();
    String least =
        columns.stream()
            .map(column -> column.equals(key) ? key : "min(%1$s) %1$s".formatted(column))
            .collect(Collectors.joining(", "));
    return dice.pick(
            "%1$s",
            "(SELECT * FROM %1$s WHERE %2$s)",
            "(SELECT * FROM %1$s WHERE %2$s)",
            "(SELECT DISTINCT %3$s FROM %1$s)",
            "(SELECT %5$s FROM %1$s GROUP BY %4$s HAVING count(*) < 9)",
            "(SELECT * FROM %1$s UNION ALL SELECT * FROM %1$s WHERE %2$s)",
            "(FROM (SELECT *, count(*) OVER (PARTITION BY %4$s) n FROM %1$s) SELECT * WHERE n <"
                + " 99)")
        .formatted(
            table.name, test(dice.pick(table.numbers)), String.join(", ", columns), key, least);
  }

  private String number(Map<String, Table> tables) {
    String alias = dice.pick(List.copyOf(tables.keySet()));
    return alias + "." + dice.pick(tables.get(alias).numbers);
  }

  private String test(String column) {
    return dice.pick("%s = %d", "%s < %d", "(%1$s > %2$d OR %1$s IS NULL)")
        .formatted(column, dice.between(1, 3));
  }
}
