package io.glutengo.calls;

import io.glutengo.calls.Call.Argument;
import io.glutengo.calls.Call.Demand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses one list of calls. */
public final class Calls {
  private static final String SUFFIX = ".calls";
  private static final String COMMON = "common";
  private static final Pattern STRING = Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'");
  private static final Pattern POOL = Pattern.compile("(\\w+) (.*?)( mutated)?");
  private static final Pattern USUAL = Pattern.compile("(?:(\\w+): )?(.*)", Pattern.DOTALL);
  private static final Pattern ARGUMENT = Pattern.compile("@(\\w+)");

  private final String family;
  private final Map<String, Pool> pools;
  private final List<Call> calls = new ArrayList<>();
  private Pool last;

  private Calls(String family, String text, Map<String, Pool> common) {
    this.family = family;
    pools = new HashMap<>(common);
    text.lines()
        .map(String::strip)
        .filter(l -> !l.isEmpty() && l.charAt(0) != '#')
        .forEach(this::read);
  }

  /** Returns the calls of every family. */
  public static List<Call> all() {
    URI jar = URI.create(Calls.class.getResource(COMMON + SUFFIX).toString());
    try (FileSystem files = FileSystems.newFileSystem(jar, Map.of());
        Stream<Path> paths = Files.list(files.getPath("io/glutengo/calls"))) {
      var common = new Calls(COMMON, Files.readString(Path.of(jar)), Map.of());
      List<Call> calls = new ArrayList<>();
      for (Path path : paths.filter(p -> p.toString().endsWith(SUFFIX)).sorted().toList()) {
        String family = path.getFileName().toString().replace(SUFFIX, "");
        calls.addAll(new Calls(family, Files.readString(path), common.pools).calls);
      }
      return calls;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read(String line) {
    String[] words = line.split(" ", 2);
    try {
      switch (words[0]) {
        case "pool" -> startPool(matched(POOL, words[1]));
        case "usual" -> {
          Matcher usual = matched(USUAL, words[1]);
          last.usual().put(usual.group(1) == null ? "usual" : usual.group(1), usual.group(2));
        }
        case "edges" -> last.edges().add(words[1]);
        default -> addCalls(Demand.valueOf(words[0].toUpperCase(Locale.ROOT)), words[1]);
      }
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("Cannot read this line of " + family + ": " + line, e);
    }
  }

  private static Matcher matched(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("It must match " + pattern);
    }
    return matcher;
  }

  private void startPool(Matcher head) {
    boolean mutated = head.group(3) != null;
    last =
        new Pool(head.group(1), head.group(2), mutated, new LinkedHashMap<>(), new ArrayList<>());
    pools.put(last.name(), last);
  }

  private void addCalls(Demand demand, String text) {
    String masked = masked(text);
    int open = masked.indexOf("[[");
    if (open < 0) {
      calls.add(call(demand, text));
      return;
    }
    int close = masked.indexOf(" ]]", open);
    int from = open + 2;
    for (String choice : masked.substring(from, close).split(";;", -1)) {
      String chosen = text.substring(from, from + choice.length()).strip();
      addCalls(
          demand == Demand.TIME && from > open + 2 ? Demand.CHECK : demand,
          text.substring(0, open) + chosen + text.substring(close + 3));
      from += choice.length() + 2;
    }
  }

  private Call call(Demand demand, String text) {
    List<String> pieces = new ArrayList<>();
    List<Argument> arguments = new ArrayList<>();
    int from = 0;
    for (Matcher found = ARGUMENT.matcher(masked(text)); found.find(); from = found.end()) {
      Pool pool = pools.get(found.group(1));
      if (pool == null) {
        throw new IllegalArgumentException("There is no pool " + found.group(1));
      }
      pieces.add(text.substring(from, found.start()));
      int use = (int) arguments.stream().filter(other -> other.pool().equals(pool)).count();
      arguments.add(new Argument(pool, use));
    }
    pieces.add(text.substring(from));
    return new Call(family, demand, pieces, arguments);
  }

  /** Returns SQL with its strings blotted out, and everything else where it was. */
  static String masked(String sql) {
    return STRING.matcher(sql).replaceAll(string -> "'".repeat(string.group().length()));
  }
}
