package io.glutengo.bench;

import com.google.common.xml.XmlEscapers;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Draws a report as SVG: a bar for each engine's total, above a group of bars for each query. */
final class Chart {
  private static final int MARGIN = 20;
  private static final int LABEL_WIDTH = 120;
  private static final int AXIS_WIDTH = 40;
  private static final int LINE_HEIGHT = 24;
  private static final int PLOT_HEIGHT = 260;
  private static final int LETTER_WIDTH = 7;
  private static final int MIN_WIDTH = 900;
  private static final int MIN_GROUP_WIDTH = 36;

  private final Report report;
  private final List<Engine> engines;
  private final int width;
  private final StringBuilder shapes = new StringBuilder();

  private Chart(Report report) {
    this.report = report;
    engines = List.copyOf(report.results().keySet());
    int longestName = report.queries().stream().mapToInt(q -> q.name().length()).max().orElse(0);
    int groupWidth = Math.max(MIN_GROUP_WIDTH, LETTER_WIDTH * longestName);
    width = Math.max(MIN_WIDTH, 2 * MARGIN + AXIS_WIDTH + groupWidth * report.queries().size());
  }

  static String svg(Report report) {
    return new Chart(report).draw();
  }

  private String draw() {
    text(MARGIN, LINE_HEIGHT, "start", report.title() + ". Shorter is faster.");
    int totalsTop = 2 * LINE_HEIGHT;
    drawTotals(totalsTop);
    int baseline = totalsTop + (engines.size() + 1) * LINE_HEIGHT + PLOT_HEIGHT;
    drawQueries(baseline);
    return """
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %s %s" font-family="sans-serif" \
    font-size="12">
    <rect width="100%%" height="100%%" fill="white"/>
    %s</svg>
    """
        .formatted(width, baseline + LINE_HEIGHT + MARGIN / 2, shapes);
  }

  /** These bars are also the legend. */
  private void drawTotals(int top) {
    double longest = max(engines.stream().mapToDouble(report::total));
    int left = MARGIN + LABEL_WIDTH;
    for (int i = 0; i < engines.size(); i++) {
      Engine engine = engines.get(i);
      double total = report.total(engine);
      boolean failed = Double.isNaN(total);
      double length = failed ? 4 : total / longest * (width - left - LABEL_WIDTH);
      int y = top + i * LINE_HEIGHT;
      text(left - 8, y + 13, "end", engine.title);
      rectangle(left, y, length, LINE_HEIGHT - 6, color(engine));
      text(left + length + 6, y + 13, "start", failed ? "failed" : Report.number(total) + " s");
    }
  }

  private void drawQueries(int baseline) {
    List<Query> queries = report.queries();
    double longest =
        max(
            engines.stream()
                .flatMapToDouble(e -> queries.stream().mapToDouble(q -> report.seconds(e, q))));
    double pixelsPerSecond = PLOT_HEIGHT / longest;
    int left = MARGIN + AXIS_WIDTH;
    int plotWidth = width - left - MARGIN;

    double step = gridStep(longest);
    for (int line = 0; line * step <= longest; line++) {
      double y = baseline - line * step * pixelsPerSecond;
      rectangle(left, y, plotWidth, 0.5, "#ccc");
      text(left - 6, y + 4, "end", Report.number(line * step).replaceAll("\\.?0+$", "") + " s");
    }

    double groupWidth = (double) plotWidth / queries.size();
    double barWidth = groupWidth / (engines.size() + 1);
    for (int q = 0; q < queries.size(); q++) {
      double x = left + q * groupWidth;
      text(x + groupWidth / 2, baseline + 16, "middle", queries.get(q).name());
      for (int e = 0; e < engines.size(); e++) {
        double height = report.seconds(engines.get(e), queries.get(q)) * pixelsPerSecond;
        if (!Double.isNaN(height)) {
          rectangle(
              x + (e + 0.5) * barWidth, baseline - height, barWidth, height, color(engines.get(e)));
        }
      }
    }
  }

  /** The round step that gives two to five grid lines. */
  private static double gridStep(double longest) {
    double power = Math.pow(10, Math.floor(Math.log10(longest)));
    return longest / power < 2 ? power / 2 : longest / power < 5 ? power : power * 2;
  }

  private static double max(DoubleStream seconds) {
    return seconds.filter(Double::isFinite).max().orElse(1);
  }

  private static String color(Engine engine) {
    return switch (engine) {
      case SPARK -> "#999999";
      case COMET_DEFAULT -> "#e69f00";
      case COMET_HASH_JOIN -> "#d55e00";
      case GLUTEN_GO -> "#0072b2";
      case DUCKDB -> "#009e73";
    };
  }

  private void rectangle(double x, double y, double length, double height, String color) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>%n",
            x,
            y,
            length,
            height,
            color));
  }

  private void text(double x, double y, String anchor, String text) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>%n",
            x,
            y,
            anchor,
            XmlEscapers.xmlContentEscaper().escape(text)));
  }
}
