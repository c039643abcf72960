package dev.rowferry.agent.shape.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Dates to text and back, by a format in the usual SQL notation. */
final class DateFormats {
  private record Field(String written, String printed, String parsed) {}

  // Longer names come before the names that they begin with.
  private static final List<Field> FIELDS =
      List.of(
          new Field("YYYY", "uuuu", "uuuu"),
          new Field("MM", "MM", "M"),
          new Field("Mon", "MMM", "MMM"),
          new Field("DD", "dd", "d"),
          new Field("HH24", "HH", "H"),
          new Field("HH12", "hh", "h"),
          new Field("MI", "mm", "mm"),
          new Field("SS", "ss", "ss"),
          new Field("MS", "SSS", "SSS"),
          new Field("US", "SSSSSS", "SSSSSS"),
          new Field("AM", "a", "a"),
          new Field("PM", "a", "a"));

  private DateFormats() {}

  static Term toChar(Term moment, Term format) {
    String written = DateFunctions.constantText(format, "the format of to_char");
    DateTimeFormatter formatter = formatter(written, Field::printed);
    return Term.strict(
        LogicalType.text(2 * written.length() + 1),
        (args, out) -> out.addBytes(formatter.format(DateFunctions.dateTime(args)).getBytes(UTF_8)),
        Types.asMoment(moment, "to_char"));
  }

  static Term parse(String user, LogicalType type, Term text, Term format) {
    String written = DateFunctions.constantText(format, "the format of " + user);
    // Fields that touch can only be told apart by their widths.
    boolean touching = Pattern.compile("(?i)(YYYY|MM|DD|HH24|HH12|MI){2}").matcher(written).find();
    DateTimeFormatter formatter = formatter(written, touching ? Field::printed : Field::parsed);
    return Term.strict(
        type,
        (args, out) -> {
          try {
            var parsed =
                formatter.parseBest(args.string(0).strip(), LocalDateTime::from, LocalDate::from);
            long date = Temporals.date(LocalDate.from(parsed));
            long ticks =
                parsed instanceof LocalDateTime time ? Temporals.ticks(time.toLocalTime()) : 0;
            out.addLong(type.kind() == Kind.DATE ? date : Temporals.timestamp(date, ticks));
          } catch (DateTimeParseException e) {
            throw new BadValue("is not a date written as " + written);
          }
        },
        Types.asText(text, user));
  }

  private static DateTimeFormatter formatter(String format, Function<Field, String> pattern) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (int at = 0; at < format.length(); ) {
      int start = at;
      Optional<Field> field =
          FIELDS.stream()
              .filter(
                  known ->
                      format.regionMatches(
                          true, start, known.written(), 0, known.written().length()))
              .findFirst();
      char next = format.charAt(at);
      if (field.isPresent()) {
        builder.appendPattern(pattern.apply(field.get()));
        at += field.get().written().length();
      } else if (next == '"' && format.indexOf('"', at + 1) > 0) {
        at = format.indexOf('"', at + 1) + 1;
        builder.appendLiteral(format.substring(start + 1, at - 1));
      } else if (next < 0x80 && Character.isLetter(next)) {
        throw new Refusal(
            "the format '" + format + "' has no field that begins '" + format.substring(at) + "'",
            "Use "
                + FIELDS.stream().map(Field::written).collect(Collectors.joining(", "))
                + ", and put other letters in double quotes");
      } else {
        builder.appendLiteral(next);
        at++;
      }
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }
}
