package io.glutengo.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.glutengo.plan.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.scalatest.Args;
import org.scalatest.Args$;
import org.scalatest.DynaTags;
import org.scalatest.Filter;
import org.scalatest.Filter$;
import org.scalatest.Reporter;
import org.scalatest.Suite;
import org.scalatest.events.TestFailed;
import org.scalatest.events.TestSucceeded;
import scala.Option;

/**
 * One of Spark's ScalaTest suites.
 *
 * @param excluded the reason for each test that is left out
 */
record ScalaSuite(String name, Map<String, String> excluded) {
  static final String WHOLE_SUITE = "(the suite's own set-up)";

  private static final String SKIP = "gluten-go.skip";
  private static final int WIDTH_SHOWN = 600;

  record Results(int passed, Map<String, String> failures) {}

  /** Reads suites.txt: a suite, then under it each reason, and under that the tests it excludes. */
  static List<ScalaSuite> listed() throws IOException {
    List<ScalaSuite> suites = new ArrayList<>();
    String reason = "";
    try (InputStream text = ScalaSuite.class.getResourceAsStream("/suites.txt")) {
      for (String line : new String(text.readAllBytes(), UTF_8).lines().toList()) {
        if (line.startsWith("    ")) {
          suites.get(suites.size() - 1).excluded.put(line.strip(), reason);
        } else if (line.startsWith("  ")) {
          reason = line.strip();
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          suites.add(new ScalaSuite(line, new LinkedHashMap<>()));
        }
      }
    }
    return suites;
  }

  Results run(Predicate<String> wanted) throws ReflectiveOperationException {
    Suite suite =
        Class.forName("org.apache.spark.sql." + name)
            .asSubclass(Suite.class)
            .getConstructor()
            .newInstance();
    var failures = new LinkedHashMap<String, String>();
    int[] passed = {0};
    Reporter reporter =
        event -> {
          if (event instanceof TestFailed failed) {
            failures.put(failed.testName().strip(), describe(failed.throwable().get()));
          } else if (event instanceof TestSucceeded) {
            passed[0]++;
          }
        };
    try {
      suite.run(Option.empty(), arguments(reporter, only(suite, wanted))).waitUntilCompleted();
    } catch (Exception | LinkageError e) {
      failures.put(WHOLE_SUITE, describe(e));
    }
    return new Results(passed[0], failures);
  }

  private static String describe(Throwable failure) {
    String place =
        ExceptionUtils.getStackTrace(failure)
            .lines()
            .filter(l -> l.contains("Suite.scala"))
            .findFirst()
            .orElse("");
    String text = failure + " / " + ExceptionUtils.getRootCauseMessage(failure);
    return StringUtils.abbreviateMiddle(text.replaceAll("\\s+", " "), " ... ", WIDTH_SHOWN) + place;
  }

  private static Filter only(Suite suite, Predicate<String> wanted) {
    var skip = Scala.seqOf(SKIP).<String>toSet();
    Map<String, scala.collection.immutable.Set<String>> tags = new LinkedHashMap<>();
    Scala.<String>list(suite.testNames().toSeq()).stream()
        .filter(test -> !wanted.test(test.strip()))
        .forEach(test -> tags.put(test, skip));
    var skipped =
        new DynaTags(Scala.map(Map.of()), Scala.map(Map.of(suite.suiteId(), Scala.map(tags))));
    return Filter$.MODULE$.apply(Option.empty(), skip, false, skipped);
  }

  private static Args arguments(Reporter reporter, Filter filter) {
    Args$ defaults = Args$.MODULE$;
    return new Args(
        reporter,
        defaults.apply$default$2(),
        filter,
        defaults.apply$default$4(),
        defaults.apply$default$5(),
        defaults.apply$default$6(),
        defaults.apply$default$7(),
        defaults.apply$default$8(),
        defaults.apply$default$9(),
        defaults.apply$default$10());
  }
}
