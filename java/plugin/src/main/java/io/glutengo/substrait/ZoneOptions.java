package io.glutengo.substrait;

import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/** Writes this JVM's rules of a time zone as the text that the engine's datetime.ZoneOf reads. */
final class ZoneOptions {
  private static final int SECONDS_PER_DAY = 86_400;
  // It holds only zones with a history, of which a JVM has some 600.
  private static final Map<ZoneId, String> TEXTS = new ConcurrentHashMap<>();

  private ZoneOptions() {}

  /** Returns the zone that a name or a literal stands for, if Spark knows it. */
  static Optional<ZoneId> named(Object source) {
    Object name = source;
    if (source instanceof Expression argument) {
      boolean isLiteral = Catalyst.becomesLiteral(argument);
      name = isLiteral ? Catalyst.evaluated(Catalyst.unwrap(argument)).value() : null;
    }
    try {
      return Optional.ofNullable(name).map(known -> DateTimeUtils.getZoneId(known.toString()));
    } catch (DateTimeException raisedAgainByDeferredRows) {
      return Optional.empty();
    }
  }

  static String text(ZoneId zone) {
    return zone.getRules().isFixedOffset()
        ? write(zone)
        : TEXTS.computeIfAbsent(zone, ZoneOptions::write);
  }

  private static String write(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    StringJoiner transitions = new StringJoiner(" ");
    long previous = 0;
    for (ZoneOffsetTransition transition : rules.getTransitions()) {
      long distance = transition.toEpochSecond() - previous;
      transitions.add(distance + " " + transition.getOffsetAfter().getTotalSeconds());
      previous = transition.toEpochSecond();
    }
    return String.join(
        ";",
        zone.getId(),
        Integer.toString(rules.getOffset(Instant.MIN).getTotalSeconds()),
        transitions.toString(),
        rules.getTransitionRules().stream().map(ZoneOptions::write).collect(joining(" ")));
  }

  private static String write(ZoneOffsetTransitionRule rule) {
    ZoneOffset clock =
        switch (rule.getTimeDefinition()) {
          case UTC -> ZoneOffset.UTC;
          case STANDARD -> rule.getStandardOffset();
          case WALL -> rule.getOffsetBefore();
        };
    int second = rule.isMidnightEndOfDay() ? SECONDS_PER_DAY : rule.getLocalTime().toSecondOfDay();
    return String.join(
        " ",
        Integer.toString(rule.getMonth().getValue()),
        Integer.toString(rule.getDayOfMonthIndicator()),
        Integer.toString(rule.getDayOfWeek() == null ? 0 : rule.getDayOfWeek().getValue()),
        Integer.toString(second - clock.getTotalSeconds()),
        Integer.toString(rule.getOffsetAfter().getTotalSeconds()));
  }
}
