package io.glutengo.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Measures this process's resident memory beyond the JVM's own. The JVM's own is what its native
 * memory tracking has committed, but for the category Other: that is Spark's off-heap pages and all
 * direct buffers, which count against the engine. So does whatever nobody accounts for.
 */
final class ResidentMemory {
  private static final String TRACKING = "-XX:NativeMemoryTracking=summary";
  private static final long PERIOD_MILLIS = 200;
  private static final Path STATUS = Path.of("/proc/self/status");
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+)");
  private static final Pattern HIGH_WATER = Pattern.compile("VmHWM:\\s*(\\d+)");
  private static final Pattern TOTAL = Pattern.compile("Total: reserved=\\w+, committed=(\\d+)");
  private static final Pattern OTHER = Pattern.compile("Other \\(reserved=\\w+, committed=(\\d+)");

  record Peak(long totalMib, long beyondJvmMib) {}

  /** What tracking misses or overstates before Spark starts: the JVM's code, untouched tables. */
  private final long offsetKib;

  private long lastJvmKib;
  private long peakKib;
  private long peakBeyondKib;

  private ResidentMemory() {
    lastJvmKib = jvmKib();
    offsetKib = find(RESIDENT, status()) - lastJvmKib;
  }

  static List<String> jvmFlags(int heapMib) {
    // Trimming returns what the JIT compiler has freed, which would otherwise pass for the
    // engine's.
    return List.of(
        "-Xms" + heapMib + "m", "-XX:+AlwaysPreTouch", TRACKING, "-XX:TrimNativeHeapInterval=500");
  }

  static Path file(Path out) {
    return out.resolve("resident.json");
  }

  /** Starts measuring, if this JVM has the flags for it. Call it before Spark starts. */
  static Optional<ResidentMemory> watch() {
    if (!ManagementFactory.getRuntimeMXBean().getInputArguments().contains(TRACKING)) {
      return Optional.empty();
    }
    var memory = new ResidentMemory();
    var thread = new Thread(memory::sampleForEver, "resident-memory");
    thread.setDaemon(true);
    thread.start();
    return Optional.of(memory);
  }

  private void sampleForEver() {
    try {
      while (true) {
        sample();
        Thread.sleep(PERIOD_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes the kernel's high-water mark and resets it, so that no peak falls between samples. */
  private synchronized void sample() {
    long highWater = find(HIGH_WATER, status());
    try {
      Files.writeString(Path.of("/proc/self/clear_refs"), "5");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long jvm = jvmKib();
    peakKib = Math.max(peakKib, highWater);
    peakBeyondKib = Math.max(peakBeyondKib, highWater - Math.max(jvm, lastJvmKib) - offsetKib);
    lastJvmKib = jvm;
  }

  synchronized Peak peak() {
    sample();
    return new Peak(peakKib >> 10, peakBeyondKib >> 10);
  }

  synchronized void forgetPeak() {
    sample();
    peakKib = 0;
    peakBeyondKib = 0;
  }

  long beyondJvmMib() {
    return (find(RESIDENT, status()) - jvmKib() - offsetKib) >> 10;
  }

  private static String status() {
    try {
      return Files.readString(STATUS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long jvmKib() {
    try {
      String summary =
          (String)
              ManagementFactory.getPlatformMBeanServer()
                  .invoke(
                      new ObjectName("com.sun.management:type=DiagnosticCommand"),
                      "vmNativeMemory",
                      new Object[] {new String[] {"summary", "scale=KB"}},
                      new String[] {String[].class.getName()});
      // An empty category is left out.
      return find(TOTAL, summary) - (summary.contains(" Other (") ? find(OTHER, summary) : 0);
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }

  private static long find(Pattern number, String text) {
    Matcher matcher = number.matcher(text);
    if (!matcher.find()) {
      throw new IllegalStateException("There is no " + number + " in: " + text);
    }
    return Long.parseLong(matcher.group(1));
  }
}
