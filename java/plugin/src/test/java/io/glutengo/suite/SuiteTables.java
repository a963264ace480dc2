package io.glutengo.suite;

import io.glutengo.testing.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tables that Spark's suite expects to find. */
final class SuiteTables {
  private static final String WISCONSIN_COLUMNS =
      """
      unique1 INT, unique2 INT, two INT, four INT, ten INT, twenty INT, hundred INT, thousand INT,
      twothousand INT, fivethous INT, tenthous INT, odd INT, even INT,
      stringu1 STRING, stringu2 STRING, string4 STRING\
      """;

  private final TestSession session;
  private final SuiteFile file;
  private final Path data;

  private SuiteTables(TestSession session, SuiteFile file, Path data) {
    this.session = session;
    this.file = file;
    this.data = data;
  }

  /** Creates those that a file mentions. */
  static void create(TestSession session, SuiteFile file, Path jar) throws IOException {
    var tables = new SuiteTables(session, file, jar.resolve("test-data/postgresql"));
    tables.select("testdata", "int(id) AS key, string(id) AS value FROM range(1, 101)");
    tables.select(
        "arraydata",
        "sequence(int(id), int(id) + 2) AS arraycol, array(arraycol) AS nestedarraycol"
            + " FROM range(1, 3)");
    tables.select("mapdata", "map(int(id), 'a', 9, string(id)) AS mapcol FROM range(1, 6)");
    tables.load("aggtest", "agg.data", "a INT, b FLOAT");
    tables.load("onek", "onek.data", WISCONSIN_COLUMNS);
    tables.load("tenk1", "tenk.data", WISCONSIN_COLUMNS);
  }

  private void select(String table, String query) {
    if (file.mentions(table)) {
      session.table(table, session.sql("SELECT " + query));
    }
  }

  private void load(String table, String name, String columns) throws IOException {
    if (file.mentions(table)) {
      Path copy = Files.copy(data.resolve(name), session.directory().resolve(name));
      session.table(
          table, session.spark().read().schema(columns).option("sep", "\t").csv(copy.toString()));
    }
  }
}
