package dev.rowferry.agent.plan;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.TableName;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a table's names and types suggest for its entry in a new job. No row is read for it.
 *
 * @param key the declared one, or else a guess, or else empty
 * @param masks for each column that looks personal, a mask that it can take
 */
public record Advice(
    TableName table,
    List<String> key,
    boolean keyIsGuess,
    @Nullable String watermark,
    Map<String, String> masks) {
  private static final Pattern CHANGED =
      words(
          "(last )?(updated?|modified|modification|changed?|edited|mtime)( (at|on|date|time|ts|timestamp|utc))*|(date|time) (updated|modified)");

  private record Sign(Pattern name, Set<Kind> kinds, String mask) {}

  private static final Set<Kind> TEXTS = EnumSet.of(Kind.TEXT, Kind.CHAR);
  private static final Set<Kind> DIGITS =
      EnumSet.of(Kind.TEXT, Kind.CHAR, Kind.INTEGER, Kind.DECIMAL);
  private static final List<Sign> SIGNS =
      List.of(
          new Sign(
              words(
                  "e ?mail( address)?|user ?name|login|passport( (no|number))?|licen[cs]e (no|number|plate)"),
              TEXTS,
              "mask_email"),
          new Sign(
              words(
                  "(first|last|middle|given|family|full|maiden|nick|sur|contact|customer|holder) ?name"),
              TEXTS,
              "mask_name"),
          new Sign(
              words(
                  "((tele|cell|mobile ?)?phone|mobile|fax|ssn|iban|zip( ?code)?|post(al)? ?code)( (no|number))?|(tax|national) id|(card|account|social security) (no|number)|credit card"),
              DIGITS,
              "mask_digits"),
          new Sign(
              words("birth ?(date|day)|date of birth|dob|born( on)?"),
              EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT),
              "mask_date"),
          new Sign(
              words("pass(word|wd)( hash)?|secret|token|api key|street|address( line)?|ip"),
              TEXTS,
              "mask_redact"),
          new Sign(words("salary"), DIGITS, "mask_redact"));
  private static final Pattern PEOPLE =
      words("(customer|client|user|employee|person|patient|member|contact|student)s?|people|staff");

  /** Matches a name that ends with these words, or with them and a number. */
  private static Pattern words(String choices) {
    return Pattern.compile("(.* )?(" + choices + ")( ?\\d+)?");
  }

  public static Advice of(CatalogTable table) {
    List<String> declared = SourcePlanner.declaredKey(table, table.columnNames());
    String singular = spaced(table.name().name()).replaceFirst("s$", "");
    List<String> key =
        declared.isEmpty()
            ? table.columnNames().stream()
                .filter(name -> List.of("id", singular + " id").contains(spaced(name)))
                .limit(1)
                .toList()
            : declared;
    String watermark =
        table.columns().stream()
            .filter(
                column ->
                    column.type().kind() == Kind.TIMESTAMP
                        || column.type().kind() == Kind.INSTANT
                        || column.type().kind() == Kind.OFFSET_TIMESTAMP)
            .map(Column::name)
            .filter(name -> !key.isEmpty() && CHANGED.matcher(spaced(name)).matches())
            .findFirst()
            .orElse(null);
    Map<String, String> masks = new LinkedHashMap<>();
    for (Column column : table.columns()) {
      boolean unique =
          key.contains(column.name())
              || table.indexes().stream()
                  .anyMatch(index -> index.unique() && index.columns().contains(column.name()));
      boolean ownName =
          spaced(column.name()).equals("name")
              && PEOPLE.matcher(spaced(table.name().name())).matches();
      String name = ownName ? "full name" : spaced(column.name());
      SIGNS.stream()
          .filter(
              sign ->
                  sign.kinds().contains(column.type().kind())
                      && sign.name().matcher(name).matches())
          .findFirst()
          .ifPresent(
              sign ->
                  masks.put(column.name(), unique ? oneToOne(sign.mask(), column) : sign.mask()));
    }
    return new Advice(table.name(), key, declared.isEmpty() && !key.isEmpty(), watermark, masks);
  }

  private static String oneToOne(String mask, Column column) {
    if (!mask.equals("mask_name") && !mask.equals("mask_redact")) {
      return mask;
    }
    return column.type().isText() ? "mask_email" : "mask_digits";
  }

  /** Both first_name and FirstName become "first name". */
  private static String spaced(String name) {
    return name.replaceAll("(\\p{Ll})(\\p{Lu})", "$1 $2")
        .replaceAll("[^\\p{L}\\d]+", " ")
        .strip()
        .toLowerCase(Locale.ROOT);
  }
}
