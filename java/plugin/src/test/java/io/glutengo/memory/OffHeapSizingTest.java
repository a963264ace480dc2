package io.glutengo.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class OffHeapSizingTest {
  private static final String ENABLED = "spark.memory.offHeap.enabled";
  private static final String SIZE = "spark.memory.offHeap.size";
  private static final String HEAP = "spark.executor.memory";

  private final SparkConf conf = new SparkConf(false);

  @Test
  void keepsTheUsersSettings() {
    conf.set(ENABLED, "true").set(SIZE, "3g").set(HEAP, "8g");
    String before = conf.toDebugString();
    assertTrue(OffHeapSizing.arrange(conf, false, true));
    assertEquals(before, conf.toDebugString());
  }

  @Test
  void splitsAnExecutorWithoutChangingItsContainer() {
    assertTrue(OffHeapSizing.arrange(conf.set(HEAP, "10g"), false, true));
    assertEquals(5120, conf.getSizeAsMb(HEAP));
    assertEquals(5120, conf.getSizeAsMb(SIZE));
    assertEquals(1024, conf.getSizeAsMb("spark.executor.memoryOverhead"));
  }

  @Test
  void staysOffOnAClusterThatItCannotAdjust() {
    assertFalse(OffHeapSizing.arrange(conf, false, false));
    assertFalse(OffHeapSizing.arrange(conf.clone().set(ENABLED, "false"), false, true));
    assertFalse(OffHeapSizing.arrange(conf.clone().set(HEAP, "512m"), false, true));
    assertEquals(0, conf.getAll().length);
  }

  @Test
  void needsNoSettingInLocalMode() {
    assertTrue(OffHeapSizing.arrange(conf, true, false));
    assertFalse(conf.contains(ENABLED));
    assertTrue(OffHeapSizing.arrange(conf, true, true));
    assertTrue(conf.getBoolean(ENABLED, false) && conf.getSizeAsMb(SIZE) >= 1024);
  }
}
