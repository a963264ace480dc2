package io.glutengo.shuffle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.network.buffer.FileSegmentManagedBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeSegmentTest {
  private static int read(Path file, long offset, long length) throws IOException {
    var range = new FileSegmentManagedBuffer(null, file.toFile(), offset, length);
    try (InputStream segment = new WholeSegment(range.createInputStream())) {
      return segment.readAllBytes().length;
    }
  }

  @Test
  void failsOnlyWhereTheFileEndsBeforeTheRange(@TempDir Path directory) throws IOException {
    Path file = Files.write(directory.resolve("data"), new byte[100]);
    assertEquals(30, read(file, 20, 30));
    assertEquals(30, read(file, 70, 30));
    for (long offset : new long[] {71, 100, 150}) {
      assertThrows(IOException.class, () -> read(file, offset, 30));
    }
  }
}
