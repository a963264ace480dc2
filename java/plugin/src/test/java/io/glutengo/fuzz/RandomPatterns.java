package io.glutengo.fuzz;

import io.glutengo.testing.Dice;

/** Makes regular expressions, some of them invalid, and texts that they are likely to match. */
record RandomPatterns(Dice dice) {
  private static final String[] CHARACTERS =
      """
      a a a b b c A 1 _ , é É 日 😀 - ] } & \\n \\r \\. \\x61 \\u00e9 \\0141 \\x{1F600} \\uD83D\\uDE00 \
      . . \\d \\D \\w \\W \\s \\S \\h \\v \\V \\R \\p{L} \\P{L} \\pN \\p{Lu} \\p{Lower} \\p{Punct} \
      \\p{IsLatin} \\Qa.\\E k\
      """
          .split(" ", -1);
  private static final String[] MEMBERS =
      "a b a-c A-Z 1 , é à-ÿ 日 😀 \\d \\W \\s \\n \\v - ^ ] & && \\] \\- \\p{L} \\x00-\\uFFFF \\Qa-c\\E"
          .split(" ", -1);
  private static final String[] PLACES =
      "^ ^ $ $ \\A \\z \\Z \\b \\b \\B \\1 \\2 \\k<n>".split(" ", -1);
  private static final String[] OPENINGS =
      "( ( ( ( ( (?: (?: (?: (?<n> (?> (?= (?! (?<= (?<! (?i: (?s: (?-i:".split(" ", -1);
  private static final String[] FLAGS = "(?i) (?m) (?s) (?iu) (?ms)".split(" ", -1);
  private static final String[] QUANTIFIERS =
      "? ? * * + + {2} {1,} {0,1} {0,2} {1,3}".split(" ", -1);
  private static final String[] NOISE = "( ) [ ] { } \\ | * ? + - ^ , 0 2 < E Q".split(" ", -1);
  private static final String[] LETTERS = "a a a a b b b c A 1 _ , . - k \n \r".split(" ", -1);
  private static final String[] RARE_LETTERS = "é É 日 😀 \u2028 \u0301 \u212A —".split(" ", -1);

  String pattern() {
    String pattern = (dice.oneIn(4) ? dice.pick(FLAGS) : "") + choice(dice.between(0, 3));
    if (!dice.oneIn(8)) {
      return pattern;
    }
    int at = pattern.offsetByCodePoints(0, dice.between(0, (int) pattern.codePoints().count()));
    return pattern.substring(0, at) + dice.pick(NOISE) + pattern.substring(at);
  }

  String text() {
    boolean plain = !dice.oneIn(3);
    return String.join("", dice.several(0, 10, () -> letter(plain)));
  }

  private String letter(boolean plain) {
    return dice.oneIn(12) ? " " : dice.pick(plain || !dice.oneIn(3) ? LETTERS : RARE_LETTERS);
  }

  private String choice(int depth) {
    return String.join("|", dice.several(1, dice.oneIn(3) ? 3 : 1, () -> sequence(depth)));
  }

  private String sequence(int depth) {
    return String.join("", dice.several(dice.oneIn(12) ? 0 : 1, 3, () -> term(depth)));
  }

  private String term(int depth) {
    if (dice.oneIn(9)) {
      return dice.pick(dice.oneIn(8) ? FLAGS : PLACES);
    }
    String atom;
    if (depth > 0 && dice.oneIn(2)) {
      atom = dice.pick(OPENINGS) + choice(depth - 1) + ")";
    } else if (dice.oneIn(5)) {
      atom = bracketed();
    } else {
      atom = dice.oneIn(2) ? dice.pick("a", "b", ".", "\\w") : dice.pick(CHARACTERS);
    }
    return dice.oneIn(3) ? atom + dice.pick(QUANTIFIERS) + dice.pick("", "", "", "?", "+") : atom;
  }

  private String bracketed() {
    String members =
        String.join("", dice.several(1, 3, () -> dice.oneIn(9) ? bracketed() : dice.pick(MEMBERS)));
    return dice.pick("[", "[", "[^") + members + (dice.oneIn(9) ? "&&" + bracketed() : "") + "]";
  }
}
