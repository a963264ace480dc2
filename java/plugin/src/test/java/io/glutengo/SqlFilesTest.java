package io.glutengo;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.SqlFile;
import io.glutengo.testing.Variant;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the files under {@code resources/sql} whose path matches {@code glutengo.sql}. */
class SqlFilesTest {
  /** These files may use what is not native, in a few of their queries. */
  private static final String CASES = "cases/";

  private static final int MANY_CASES = 40;

  @TestFactory
  List<DynamicTest> quick() throws IOException, URISyntaxException {
    return tests(Variant.QUICK, UnaryOperator.identity());
  }

  @Tag("full")
  @TestFactory
  List<DynamicTest> full() throws IOException, URISyntaxException {
    return tests(Variant.FULL, SparkComparison::againstGeneratedCode);
  }

  private static List<DynamicTest> tests(
      List<Variant> variants, UnaryOperator<SparkComparison> oracle)
      throws IOException, URISyntaxException {
    var tests = new ArrayList<DynamicTest>();
    var cases = new ArrayList<SparkComparison>();
    UnaryOperator<SparkComparison> counted =
        comparison -> {
          cases.add(comparison);
          return oracle.apply(comparison).allowAnyPlan();
        };
    List<SqlFile> files = selectedFiles();
    for (SqlFile file : files) {
      UnaryOperator<SparkComparison> adjust = file.name().startsWith(CASES) ? counted : oracle;
      tests.add(dynamicTest(file.name(), () -> file.check(Variant.DEFAULT, variants, adjust)));
      for (Variant rerun : file.reruns()) {
        tests.add(
            dynamicTest(
                file.name() + ", " + rerun.name(),
                () -> file.check(rerun, List.of(Variant.DEFAULT), adjust)));
      }
    }
    if (files.stream().filter(file -> file.name().startsWith(CASES)).count() >= MANY_CASES) {
      tests.add(dynamicTest("most cases are native", () -> checkNativeShare(cases)));
    }
    return tests;
  }

  /** The cases are made of odd values, so deferred rows and JVM expressions do not count. */
  private static void checkNativeShare(List<SparkComparison> cases) {
    List<List<String>> all = cases.stream().flatMap(c -> c.violations().stream()).toList();
    cases.clear();
    List<String> others =
        all.stream()
            .flatMap(query -> query.stream().filter(v -> v.startsWith("Spark operator")).limit(1))
            .toList();
    String share = "%d of %d queries have a Spark operator".formatted(others.size(), all.size());
    System.out.println(share);
    assertTrue(20 * others.size() <= all.size(), share + ":\n" + String.join("\n", others));
  }

  private static List<SqlFile> selectedFiles() throws IOException, URISyntaxException {
    Path root = Path.of(SqlFilesTest.class.getResource("/sql").toURI());
    Pattern wanted = Pattern.compile(System.getProperty("glutengo.sql", ""));
    var files = new ArrayList<SqlFile>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted().toList()) {
        String name = root.relativize(path).toString();
        if (name.endsWith(".sql") && wanted.matcher(name).find()) {
          files.add(SqlFile.parse(name, Files.readString(path)));
        }
      }
    }
    assertFalse(files.isEmpty(), "No SQL file matches " + wanted);
    return files;
  }
}
