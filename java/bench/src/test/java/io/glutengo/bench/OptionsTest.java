package io.glutengo.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  private static Options parse(String... words) {
    return Options.parse(List.of(words), Path.of("/build"));
  }

  @Test
  void readsListsAndSettings() {
    Options options =
        parse("SF=1", "SF=10.0", "ENGINES=comet,spark", "QUERIES=1 q6", "CONF=a=b=c  d=");
    assertEquals(Path.of("/build/data/tpch-sf10"), options.data());
    assertEquals(
        List.of(Engine.SPARK, Engine.COMET_DEFAULT, Engine.COMET_HASH_JOIN), options.engines());
    assertEquals(List.of("q1", "q6"), options.queries());
    assertEquals(Map.of("a", "b=c", "d", ""), options.conf());
  }

  @Test
  void enginesHaveTheSameTotalMemory() {
    Resources resources = Resources.of(parse());
    assertEquals(10 * 1024, resources.heapMib(Engine.SPARK));
    assertEquals(4 * 1024, resources.heapMib(Engine.GLUTEN_GO));
    assertEquals(6 * 1024, resources.offHeapMib(Engine.GLUTEN_GO));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SF=0", "SF=ten", "RUNS=0", "ENGINES=x", "ENGINES=", "MASTER=yarn", "X=1"})
  void aBadOptionIsNamed(String word) {
    UsageException error = assertThrows(UsageException.class, () -> Resources.of(parse(word)));
    assertTrue(error.getMessage().startsWith(word.substring(0, word.indexOf('='))));
  }
}
