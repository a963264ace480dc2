package io.glutengo.testing;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded random choices. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public long below(long bound) {
    return random.nextLong(bound);
  }

  public boolean oneIn(int n) {
    return random.nextInt(n) == 0;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public String pick(String... choices) {
    return pick(List.of(choices));
  }

  public <T> List<T> several(int least, int most, Supplier<T> make) {
    return Stream.generate(make).limit(between(least, most)).toList();
  }
}
