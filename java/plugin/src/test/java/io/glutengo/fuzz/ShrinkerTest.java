package io.glutengo.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.testing.TestSession;
import org.junit.jupiter.api.Test;
import scala.util.Try$;

class ShrinkerTest {
  @Test
  void keepsOnlyWhatTheFailureNeeds() {
    try (var session = new TestSession()) {
      String query =
          "SELECT id, concat('a, (b', upper(hex(id + 1))), 7 FROM range(3)"
              + " WHERE id > 0 AND abs(id) < 9 ORDER BY id, -id";
      String small =
          Shrinker.shrink(
              query,
              sql ->
                  sql.contains("hex(")
                      && Try$.MODULE$.apply(() -> session.analyze(sql)).isSuccess());
      assertEquals(
          "SELECT hex(id + 1) FROM range(3) ORDER BY id, -id", small.replaceAll(" +", " "));
    }
  }
}
