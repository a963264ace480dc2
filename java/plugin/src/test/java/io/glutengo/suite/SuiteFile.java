package io.glutengo.suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The statements of one file of Spark's suite, with those of the files that it imports. */
record SuiteFile(String name, List<Statement> statements) {
  private static final Pattern SETTING_SEPARATOR = Pattern.compile(",(?=\\s*spark\\.)");
  private static final Pattern END = Pattern.compile(";\\s*(--.*)?$");

  /** A statement, and its place as {@code file:line}. */
  record Statement(String place, String sql) {}

  static SuiteFile read(Path root, String name) throws IOException {
    var statements = new ArrayList<Statement>();
    if (name.startsWith("nonansi/")) {
      statements.add(new Statement(name, "SET spark.sql.ansi.enabled=false"));
    }
    var pending = new ArrayList<String>();
    int number = 0;
    for (String line : Files.readAllLines(root.resolve(name))) {
      number++;
      String place = name + ":" + (number - pending.size());
      if (line.startsWith("--IMPORT ")) {
        statements.addAll(read(root, line.substring("--IMPORT ".length()).strip()).statements);
      } else if (line.startsWith("--SET ")) {
        SETTING_SEPARATOR
            .splitAsStream(line.substring("--SET ".length()))
            .forEach(setting -> statements.add(new Statement(place, "SET " + setting)));
      } else if (!line.isBlank() && !line.strip().startsWith("--")) {
        pending.add(END.matcher(line).replaceFirst(""));
        if (END.matcher(line).find()) {
          statements.add(new Statement(place, String.join("\n", pending)));
          pending.clear();
        }
      } else if (!pending.isEmpty()) {
        pending.add("");
      }
    }
    return new SuiteFile(name, statements);
  }

  boolean mentions(String table) {
    Pattern word = Pattern.compile("(?i)\\b" + table + "\\b");
    return statements.stream().anyMatch(statement -> word.matcher(statement.sql()).find());
  }
}
