package io.glutengo;

import io.glutengo.cache.BlockCacheSerializer;
import io.glutengo.memory.OffHeapSizing;
import io.glutengo.runtime.EngineException;
import io.glutengo.runtime.NativeLibrary;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.slf4j.LoggerFactory;

/** The class to name in {@code spark.plugins}. */
public class GlutenGoPlugin implements SparkPlugin {
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String LISTENERS = "spark.sql.queryExecutionListeners";

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      @Override
      public Map<String, String> init(SparkContext spark, PluginContext context) {
        install(spark);
        return Map.of();
      }
    };
  }

  /** There is none: an executor loads the library when a task first needs it. */
  @Override
  public ExecutorPlugin executorPlugin() {
    return null;
  }

  private static void install(SparkContext spark) {
    SparkConf conf = spark.conf();
    // Spark 3 starts its memory manager before the plugins, and Spark 4 after them.
    boolean memoryIsAdjustable = spark.env().memoryManager() == null;
    if ((!spark.isLocal() || loadsLibrary())
        && OffHeapSizing.arrange(conf, spark.isLocal(), memoryIsAdjustable)) {
      addClass(conf, EXTENSIONS, "io.glutengo.GlutenGoExtensions");
      addClass(conf, LISTENERS, "io.glutengo.report.FallbackLog");
      conf.setIfMissing(BlockCacheSerializer.SETTING, BlockCacheSerializer.class.getName());
    } else {
      // The user may have named the extensions too.
      conf.set(Settings.ENABLED.key(), "false");
    }
  }

  private static boolean loadsLibrary() {
    try {
      NativeLibrary.load();
      return true;
    } catch (EngineException e) {
      LoggerFactory.getLogger(GlutenGoPlugin.class)
          .warn("gluten-go cannot load its native library, so queries run on Spark.", e.getCause());
      return false;
    }
  }

  private static void addClass(SparkConf conf, String key, String className) {
    Stream<String> named = Arrays.stream(conf.get(key, "").split(","));
    conf.set(
        key,
        Stream.concat(named, Stream.of(className))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .distinct()
            .collect(Collectors.joining(",")));
  }
}
