package io.glutengo.arrow;

/** A source of native memory, which its owner frees all at once. */
@FunctionalInterface
public interface Allocator {

  /** Returns {@code size} bytes that begin with those at {@code address}, which may be 0. */
  long reallocate(long address, long size);
}
