package io.glutengo.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * What a part of the stress tests found. The lists grow as it runs.
 *
 * @param rows the figures, in the part's columns
 * @param broken the promises that did not hold
 */
record Findings(List<List<String>> rows, List<String> notes, List<String> broken) {
  private static final int LONGEST_FAULT = 400;

  static Findings empty() {
    return new Findings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  static Path file(Path out) {
    return out.resolve("findings.json");
  }

  void row(Object... cells) {
    List<String> row = Arrays.stream(cells).map(String::valueOf).toList();
    rows.add(row);
    System.out.println("  " + String.join(" | ", row));
  }

  void require(boolean promise, String otherwise) {
    if (!promise) {
      String fault = otherwise.substring(0, Math.min(otherwise.length(), LONGEST_FAULT));
      broken.add(fault);
      System.out.println("  (!) " + fault);
    }
  }

  void addAll(Findings more) {
    rows.addAll(more.rows);
    notes.addAll(more.notes);
    broken.addAll(more.broken);
  }

  String markdown(String title, List<String> columns) {
    var text = new StringBuilder("## " + title + "\n\n");
    text.append(line(columns)).append(line(Collections.nCopies(columns.size(), "---")));
    rows.forEach(row -> text.append(line(row)));
    text.append('\n');
    notes.forEach(note -> text.append("- ").append(note).append('\n'));
    broken.forEach(fault -> text.append("- (!) ").append(Report.codeSpan(fault)).append('\n'));
    return text.append(broken.isEmpty() ? "- Every promise holds.\n" : "").toString();
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
