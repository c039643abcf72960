package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.shape.expr.TextFunctions.Ends;
import dev.rowferry.agent.shape.mask.Mask;
import dev.rowferry.proto.Names;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every function but the masks, by name. */
final class Functions {
  private static final int ANY = Integer.MAX_VALUE;
  private static final Map<String, Definition> ALL = new TreeMap<>();

  private record Definition(int fewest, int most, Function<List<Term>, Term> build) {}

  static {
    define("coalesce", 1, ANY, Branches::coalesce);
    define("nullif", 2, 2, a -> Comparisons.nullIf(a.get(0), a.get(1)));
    define("greatest", 1, ANY, a -> Comparisons.extreme("greatest", 1, a));
    define("least", 1, ANY, a -> Comparisons.extreme("least", -1, a));

    define("abs", 1, 1, a -> Arithmetic.abs(a.get(0)));
    define("sign", 1, 1, a -> Arithmetic.sign(a.get(0)));
    define("mod", 2, 2, a -> Arithmetic.operate('%', a.get(0), a.get(1)));
    define("round", 1, 2, a -> Arithmetic.round("round", RoundingMode.HALF_UP, a));
    define("trunc", 1, 2, a -> Arithmetic.round("trunc", RoundingMode.DOWN, a));
    define("floor", 1, 1, a -> Arithmetic.round("floor", RoundingMode.FLOOR, a));
    define("ceil ceiling", 1, 1, a -> Arithmetic.round("ceil", RoundingMode.CEILING, a));

    define("length char_length", 1, 1, a -> TextFunctions.length(a.get(0)));
    define(
        "upper", 1, 1, a -> TextFunctions.mapCharacters("upper", Character::toUpperCase, a.get(0)));
    define(
        "lower", 1, 1, a -> TextFunctions.mapCharacters("lower", Character::toLowerCase, a.get(0)));
    define("substring substr", 2, 3, TextFunctions::substring);
    define("left", 2, 2, a -> TextFunctions.end("left", Ends.LEADING, a.get(0), a.get(1)));
    define("right", 2, 2, a -> TextFunctions.end("right", Ends.TRAILING, a.get(0), a.get(1)));
    define("trim btrim", 1, 2, a -> TextFunctions.trim(Ends.BOTH, a));
    define("ltrim", 1, 2, a -> TextFunctions.trim(Ends.LEADING, a));
    define("rtrim", 1, 2, a -> TextFunctions.trim(Ends.TRAILING, a));
    define("lpad", 2, 3, a -> TextFunctions.pad("lpad", Ends.LEADING, a));
    define("rpad", 2, 3, a -> TextFunctions.pad("rpad", Ends.TRAILING, a));
    define("position", 2, 2, a -> TextFunctions.position(a.get(1), a.get(0)));
    define("strpos", 2, 2, a -> TextFunctions.position(a.get(0), a.get(1)));
    define("replace", 3, 3, TextFunctions::replace);
    define("split_part", 3, 3, TextFunctions::splitPart);
    define("concat", 1, ANY, a -> TextFunctions.join(Term.quoted(""), a));
    define("concat_ws", 2, ANY, a -> TextFunctions.join(a.get(0), a.subList(1, a.size())));
    define("md5", 1, 1, a -> TextFunctions.hash("MD5", a.get(0)));
    define("sha1", 1, 1, a -> TextFunctions.hash("SHA-1", a.get(0)));
    define("sha256", 1, 1, a -> TextFunctions.hash("SHA-256", a.get(0)));

    for (String field : List.of("year", "quarter", "month", "day", "hour", "minute", "second")) {
      define(field, 1, 1, a -> DateFunctions.extract(field, a.get(0)));
    }
    define("date", 1, 1, a -> Casts.cast(a.get(0), LogicalType.DATE));
    define("date_trunc", 2, 2, a -> DateFunctions.truncate(a.get(0), a.get(1)));
    define("make_date", 3, 3, DateFunctions::makeDate);
    define("to_char", 2, 2, a -> DateFormats.toChar(a.get(0), a.get(1)));
    define(
        "to_date", 2, 2, a -> DateFormats.parse("to_date", LogicalType.DATE, a.get(0), a.get(1)));
    LogicalType timestamp = LogicalType.temporal(Kind.TIMESTAMP, 6);
    define(
        "to_timestamp",
        2,
        2,
        a -> DateFormats.parse("to_timestamp", timestamp, a.get(0), a.get(1)));
  }

  private Functions() {}

  private static void define(String names, int fewest, int most, Function<List<Term>, Term> build) {
    for (String name : names.split(" ", -1)) {
      ALL.put(name, new Definition(fewest, most, build));
    }
  }

  static Term call(String name, List<Term> args) {
    Definition definition = ALL.get(name);
    if (definition == null) {
      List<String> known = Stream.concat(ALL.keySet().stream(), Mask.NAMES.stream()).toList();
      throw new Refusal("there is no function " + name, Names.suggest(name, known));
    }
    requireCount(name, definition.fewest(), definition.most(), args);
    return definition.build().apply(args);
  }

  static void requireCount(String name, int fewest, int most, List<Term> args) {
    if (args.size() < fewest || args.size() > most) {
      String count =
          fewest == most
              ? "" + fewest
              : most == ANY ? "at least " + fewest : fewest + " or " + most;
      throw new Refusal(
          name
              + " takes "
              + count
              + (most == 1 ? " argument" : " arguments")
              + ", not "
              + args.size(),
          "Correct the call");
    }
  }
}
