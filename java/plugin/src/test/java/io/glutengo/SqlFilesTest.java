package io.glutengo;

import static org.junit.jupiter.api.Assertions.assertFalse;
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
  /** These files check only answers, so they may use what is not native. */
  private static final String ANSWERS_ONLY = "cases/";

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
    for (SqlFile file : selectedFiles()) {
      UnaryOperator<SparkComparison> adjust =
          file.name().startsWith(ANSWERS_ONLY) ? c -> oracle.apply(c).allowAnyPlan() : oracle;
      tests.add(dynamicTest(file.name(), () -> file.check(Variant.DEFAULT, variants, adjust)));
      for (Variant rerun : file.reruns()) {
        tests.add(
            dynamicTest(
                file.name() + ", " + rerun.name(),
                () -> file.check(rerun, List.of(Variant.DEFAULT), adjust)));
      }
    }
    return tests;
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
