package io.glutengo.fuzz;

import io.glutengo.fuzz.Relation.Term;
import io.glutengo.testing.Dice;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the expressions of one query from {@link Template}s, and keeps count of what they may do.
 */
final class ExpressionGenerator {
  private static final Pattern ARGUMENT = Pattern.compile("\\{(\\w+)}");
  private static final int MAX_DEPTH = 2;

  private final Dice dice;
  private final boolean mayFail;
  private int errors;
  private boolean callsJvm;

  ExpressionGenerator(Dice dice, boolean mayFail) {
    this.dice = dice;
    this.mayFail = mayFail;
  }

  /** Returns in how many different ways the expressions so far can fail. */
  int errors() {
    return errors;
  }

  boolean callsJvm() {
    return callsJvm;
  }

  /** Notes that the query has an expression from elsewhere, which may have no kernel. */
  void noteJvmCall() {
    callsJvm = true;
  }

  /** Returns an expression that depends on some of the columns. */
  Term any(List<Term> columns) {
    return of(dice.pick(columns).family(), columns);
  }

  Term of(Family family, List<Term> columns) {
    return term(family, columns, dice.oneIn(3) ? 0 : dice.between(1, MAX_DEPTH));
  }

  String condition(List<Term> columns) {
    return term(Family.BOOL, columns, dice.between(1, MAX_DEPTH)).sql();
  }

  Term aggregate(List<Template> aggregates, List<Term> columns) {
    Template template = pick(aggregates);
    return fill(template, Family.valueOf(template.result()), columns, dice.between(0, 1));
  }

  private Term term(Family family, List<Term> columns, int depth) {
    if (depth > 0) {
      List<Template> fitting =
          Template.FUNCTIONS.stream()
              .filter(template -> template.isGeneric() || template.result().equals(family.name()))
              .toList();
      return fill(pick(fitting), family, columns, depth - 1);
    }
    List<Term> fitting = columns.stream().filter(column -> column.family() == family).toList();
    if (!fitting.isEmpty()) {
      return dice.pick(fitting);
    }
    callsJvm |= family.isNested();
    String column = dice.pick(columns).sql();
    return new Term(
        "IF(%s IS NULL, %s, %s)".formatted(column, literal(family), literal(family)), family);
  }

  private Template pick(List<Template> templates) {
    Template picked =
        dice.pick(templates.stream().filter(each -> mayFail || each.errors() == 0).toList());
    errors += picked.errors();
    callsJvm |= !picked.hasKernel();
    return picked;
  }

  private Term fill(Template template, Family result, List<Term> columns, int depth) {
    Family generic = template.isGeneric() ? result : dice.pick(columns).family();
    callsJvm |= generic.isNested() && template.text().contains("{T}");
    Matcher arguments = ARGUMENT.matcher(template.text());
    var sql = new StringBuilder();
    while (arguments.find()) {
      Family family = arguments.group(1).equals("T") ? generic : Family.valueOf(arguments.group(1));
      boolean constant = !sql.isEmpty() && dice.oneIn(3);
      String argument =
          constant ? literal(family) : term(family, columns, dice.between(0, depth)).sql();
      arguments.appendReplacement(sql, Matcher.quoteReplacement(argument));
    }
    return new Term(arguments.appendTail(sql).toString(), result);
  }

  private String literal(Family family) {
    Family.Type type = dice.pick(family.types());
    return type.literal(dice.pick(type.values()));
  }
}
