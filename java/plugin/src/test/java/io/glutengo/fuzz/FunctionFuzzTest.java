package io.glutengo.fuzz;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.glutengo.calls.Call;
import io.glutengo.calls.Calls;
import io.glutengo.testing.Dice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Each seed makes random arguments for the calls that match {@code glutengo.calls}. */
class FunctionFuzzTest {
  private static final int FIRST_SEED = Integer.getInteger("glutengo.fuzz.seed", 1);
  private static final String WANTED = System.getProperty("glutengo.calls");

  /** With no daylight saving, or with it at midnight, by half an hour, and across the date line. */
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "America/Los_Angeles",
          "America/Sao_Paulo",
          "Australia/Lord_Howe",
          "Pacific/Apia",
          "Asia/Kolkata");

  @TestFactory
  Stream<DynamicTest> quick() {
    return seeds(FIRST_SEED, Integer.getInteger("glutengo.fuzz.seeds", 1), WANTED == null ? 3 : 1);
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> full() {
    return seeds(FIRST_SEED + 1, 2, 1);
  }

  private static Stream<DynamicTest> seeds(int first, int count, int oneIn) {
    Pattern wanted = Pattern.compile(WANTED == null ? "" : WANTED);
    Map<String, List<Call>> families =
        Calls.all().stream()
            .filter(call -> wanted.matcher(call.toString()).find())
            .filter(call -> call.toString().hashCode() % oneIn == 0)
            .collect(groupingBy(Call::family, TreeMap::new, toList()));
    assertFalse(families.isEmpty(), "No call matches " + wanted);
    return IntStream.range(first, first + count)
        .boxed()
        .flatMap(seed -> families.values().stream().map(calls -> test(calls, seed)));
  }

  private static DynamicTest test(List<Call> calls, int seed) {
    Map<String, String> settings =
        Map.of(
            "spark.sql.ansi.enabled", Boolean.toString(seed % 2 == 1),
            // A repeated key that fails would spoil Spark's map builder for the next row.
            "spark.sql.mapKeyDedupPolicy", "LAST_WIN",
            "spark.sql.session.timeZone", ZONES.get((seed + seed / ZONES.size()) % ZONES.size()));
    return dynamicTest(
        "%s, seed %d, %s".formatted(calls.get(0).family(), seed, new TreeMap<>(settings).values()),
        () -> {
          List<String> problems = CallCheck.problems(calls, settings, new Dice(seed));
          if (!problems.isEmpty()) {
            throw new AssertionError("\n" + String.join("\n\n", problems));
          }
        });
  }
}
