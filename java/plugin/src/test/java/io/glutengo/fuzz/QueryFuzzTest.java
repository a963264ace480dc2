package io.glutengo.fuzz;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.glutengo.testing.Dice;
import io.glutengo.testing.TestSession;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Each seed makes some tables and queries them. */
class QueryFuzzTest {
  private static final int QUERIES_PER_SEED = 50;
  private static final int FIRST_SEED = Integer.getInteger("glutengo.fuzz.seed", 1);

  @TestFactory
  Stream<DynamicContainer> quick() {
    return seeds(FIRST_SEED, Integer.getInteger("glutengo.fuzz.seeds", 1));
  }

  @Tag("full")
  @TestFactory
  Stream<DynamicContainer> full() {
    return seeds(FIRST_SEED + 1, 12);
  }

  private static Stream<DynamicContainer> seeds(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(seed -> dynamicContainer("seed " + seed, queries(seed)));
  }

  private static Stream<DynamicTest> queries(int seed) {
    var dice = new Dice(seed);
    List<RandomTable> tables =
        List.of(
            RandomTable.generate("few_rows", dice.between(1, 8), dice),
            RandomTable.generate("some_rows", dice.between(9, 16), dice),
            RandomTable.generate("more_rows", dice.between(17, 30), dice),
            RandomTable.generate("many_rows", dice.between(2000, 5000), dice));
    List<FuzzCase> cases =
        Stream.generate(() -> new FuzzCase(dice, tables)).limit(QUERIES_PER_SEED).toList();
    var session = new TestSession();
    // This filter takes 0.0 and -0.0 for unequal, and so makes Spark lose rows.
    session.spark().conf().set("parquet.filter.dictionary.enabled", false);
    tables.forEach(table -> session.setUp(table.creation()));
    return IntStream.range(0, cases.size())
        .mapToObj(i -> dynamicTest("query " + i, () -> cases.get(i).check(session)))
        .onClose(session::close);
  }
}
