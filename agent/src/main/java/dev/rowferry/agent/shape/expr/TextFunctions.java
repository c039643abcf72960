package dev.rowferry.agent.shape.expr;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Utf8;
import dev.rowferry.store.row.ValueText;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Functions of text. They count characters (code points), from 1. */
final class TextFunctions {
  private static final int MAX_PADDED_LENGTH = 1000;

  enum Ends {
    LEADING,
    TRAILING,
    BOTH
  }

  private TextFunctions() {}

  static Term length(Term text) {
    return Term.strict(
        LogicalType.INT32,
        (args, out) -> out.addLong(Utf8.count(args.array(0), args.start(0), args.end(0))),
        Types.asText(text, "length"));
  }

  /** Maps each character to one other, so the length stays and no locale plays a part. */
  static Term mapCharacters(String user, IntUnaryOperator mapping, Term term) {
    Term text = Types.asText(term, user);
    return Term.strict(
        text.type(),
        (args, out) -> {
          byte[] array = args.array(0);
          for (int at = args.start(0), end = args.end(0); at < end; at += Utf8.width(array[at])) {
            Utf8.put(mapping.applyAsInt(Utf8.codePoint(array, at)), out.nextValue());
          }
          out.endValue();
        },
        text);
  }

  static Term substring(List<Term> terms) {
    Term text = Types.asText(terms.get(0), "substring");
    Term first = Types.asInteger(terms.get(1), "substring");
    Term count =
        terms.size() > 2
            ? Types.asInteger(terms.get(2), "substring")
            : Types.number(Long.toString(1L << 62));
    return Term.strict(
        atMost(text, count),
        (args, out) -> {
          if (args.getLong(2) < 0) {
            throw new BadValue("is cut to a negative length");
          }
          long before = Math.max(args.getLong(1), Integer.MIN_VALUE) - 1;
          int start = Utf8.skip(args.array(0), args.start(0), args.end(0), before);
          add(
              args,
              start,
              Utf8.skip(args.array(0), start, args.end(0), args.getLong(2) + Math.min(before, 0)),
              out);
        },
        text,
        first,
        count);
  }

  /** So many characters at one end; for a negative count, all but so many at the other. */
  static Term end(String user, Ends end, Term term, Term number) {
    Term text = Types.asText(term, user);
    Term count = Types.asInteger(number, user);
    return Term.strict(
        atMost(text, count),
        (args, out) -> {
          long length = Utf8.count(args.array(0), args.start(0), args.end(0));
          long kept = args.getLong(1) < 0 ? Math.max(0, length + args.getLong(1)) : args.getLong(1);
          int cut =
              Utf8.skip(
                  args.array(0),
                  args.start(0),
                  args.end(0),
                  end == Ends.LEADING ? kept : length - kept);
          add(
              args,
              end == Ends.LEADING ? args.start(0) : cut,
              end == Ends.LEADING ? cut : args.end(0),
              out);
        },
        text,
        count);
  }

  private static LogicalType atMost(Term text, Term count) {
    ColumnVector constant = count.constant();
    return constant == null || constant.getLong(0) < 0
        ? text.type()
        : Types.text(Math.min(Types.length(text), constant.getLong(0)));
  }

  static Term trim(Ends ends, List<Term> terms) {
    Term text = Types.asText(terms.get(0), "trim");
    return Term.strict(
        text.type(),
        (args, out) -> {
          byte[] array = args.array(0);
          int start = args.start(0);
          int end = args.end(0);
          while (ends != Ends.TRAILING && start < end && isListed(args, start)) {
            start += Utf8.width(array[start]);
          }
          for (int at = end - 1; ends != Ends.LEADING && at >= start; at--) {
            if (!Utf8.isContinuation(array[at])) {
              if (!isListed(args, at)) {
                break;
              }
              end = at;
            }
          }
          add(args, start, end, out);
        },
        text,
        terms.size() > 1 ? Types.asText(terms.get(1), "trim") : Term.quoted(" "));
  }

  private static boolean isListed(Args args, int at) {
    int point = Utf8.codePoint(args.array(0), at);
    byte[] list = args.array(1);
    for (int next = args.start(1); next < args.end(1); next += Utf8.width(list[next])) {
      if (Utf8.codePoint(list, next) == point) {
        return true;
      }
    }
    return false;
  }

  static void trimPadding(Args args, ColumnVector out) {
    int end = args.end(0);
    while (end > args.start(0) && args.array(0)[end - 1] == ' ') {
      end--;
    }
    add(args, args.start(0), end, out);
  }

  static Term pad(String user, Ends end, List<Term> terms) {
    Term count = Types.asInteger(terms.get(1), user);
    long length = Math.max(0, count.requireConstant("the length in " + user).getLong(0));
    if (length > MAX_PADDED_LENGTH) {
      throw new Refusal(
          user + " pads to at most " + MAX_PADDED_LENGTH + " characters", "Ask for fewer");
    }
    return Term.strict(
        Types.text(length),
        (args, out) -> {
          int start = args.start(0);
          int stop = Utf8.skip(args.array(0), start, args.end(0), length);
          Bytes padded = out.nextValue();
          padded.put(args.array(0), start, end == Ends.TRAILING ? stop - start : 0);
          byte[] fill = args.array(1);
          int at = args.start(1);
          for (long n = Utf8.count(args.array(0), start, stop);
              n < length && args.length(1) > 0;
              n++) {
            int width = Utf8.width(fill[at]);
            padded.put(fill, at, width);
            at = at + width < args.end(1) ? at + width : args.start(1);
          }
          add(args, start, end == Ends.LEADING ? stop : start, out);
        },
        Types.asText(terms.get(0), user),
        terms.size() > 2 ? Types.asText(terms.get(2), user) : Term.quoted(" "));
  }

  static Term position(Term text, Term part) {
    return Term.strict(
        LogicalType.INT32,
        (args, out) -> {
          int at = find(args, args.start(0));
          out.addLong(at < 0 ? 0 : 1 + Utf8.count(args.array(0), args.start(0), at));
        },
        Types.asText(text, "position"),
        Types.asText(part, "position"));
  }

  static Term replace(List<Term> terms) {
    Term[] texts = terms.stream().map(term -> Types.asText(term, "replace")).toArray(Term[]::new);
    return Term.strict(
        Types.text(Types.length(texts[0]) * Types.length(texts[2])),
        (args, out) -> {
          int start = args.start(0);
          for (int at;
              args.length(1) > 0 && (at = find(args, start)) >= 0;
              start = at + args.length(1)) {
            out.nextValue().put(args.array(0), start, at - start);
            args.append(2, out.nextValue());
          }
          add(args, start, args.end(0), out);
        },
        texts);
  }

  static Term splitPart(List<Term> terms) {
    Term text = Types.asText(terms.get(0), "split_part");
    return Term.strict(
        text.type(),
        (args, out) -> {
          long wanted = args.getLong(2);
          if (wanted == 0) {
            throw new BadValue("is split for part 0, where parts count from 1");
          }
          if (wanted < 0) {
            for (int at = args.start(0); at <= args.end(0); at = afterPart(args, at)) {
              wanted++;
            }
            wanted++;
          }
          int start = args.start(0);
          for (long part = 1; part < wanted && start <= args.end(0); part++) {
            start = afterPart(args, start);
          }
          if (wanted < 1 || start > args.end(0)) {
            out.endValue();
          } else {
            add(args, start, partEnd(args, start), out);
          }
        },
        text,
        Types.asText(terms.get(1), "split_part"),
        Types.asInteger(terms.get(2), "split_part"));
  }

  private static int partEnd(Args args, int start) {
    int at = args.length(1) == 0 ? -1 : find(args, start);
    return at < 0 ? args.end(0) : at;
  }

  private static int afterPart(Args args, int start) {
    return partEnd(args, start) + Math.max(1, args.length(1));
  }

  /** Where the second argument next is in the first, or -1. */
  private static int find(Args args, int from) {
    for (int at = from, length = args.length(1); at + length <= args.end(0); at++) {
      if (Arrays.equals(
          args.array(0), at, at + length, args.array(1), args.start(1), args.end(1))) {
        return at;
      }
    }
    return -1;
  }

  /** The operator {@code ||}. */
  static Term append(Term left, Term right) {
    if (!left.type().isText() && !right.type().isText()) {
      throw Types.wrongType(left, "||", "text on one side");
    }
    Term first = spelled(left);
    Term second = spelled(right);
    return Term.strict(
            Types.text(Types.length(first) + Types.length(second)),
            (args, out) -> {
              args.append(0, out.nextValue());
              args.append(1, out.nextValue());
              out.endValue();
            },
            first,
            second)
        .oneToOneWithEither(first, second);
  }

  /** Joins the values that are not NULL with the separator. */
  static Term join(Term separator, List<Term> values) {
    Term[] terms =
        Stream.concat(
                Stream.of(Types.asText(separator, "concat_ws")),
                values.stream().map(TextFunctions::spelled))
            .toArray(Term[]::new);
    long length =
        Stream.of(terms).mapToLong(Types::length).sum()
            + Types.length(separator) * (values.size() - 2);
    return Term.lenient(
            Types.text(length),
            (args, out) -> {
              if (args.isNull(0)) {
                out.addNull();
                return;
              }
              for (int i = 1, joined = 0; i < args.count(); i++) {
                if (!args.isNull(i) && joined++ > 0) {
                  args.append(0, out.nextValue());
                }
                args.append(i, out.nextValue());
              }
              out.endValue();
            },
            terms)
        .nullableIf(separator.nullable());
  }

  /** Any value as text, of a stated length where its type has one. */
  private static Term spelled(Term term) {
    int length =
        switch (term.kind()) {
          case TEXT, CHAR, JSON -> term.type().size();
          case BINARY, FIXED_BINARY -> LogicalType.UNBOUNDED;
          case DECIMAL ->
              Types.isUnbounded(term) ? LogicalType.UNBOUNDED : term.type().size() + "-0.".length();
          case INTEGER -> Types.wholeDigits(term) + 1;
          default -> 40;
        };
    return Casts.cast(term, LogicalType.text(length));
  }

  /** The hash of a binary, or of any other value's text, in lower-case hex. */
  static Term hash(String algorithm, Term term) {
    Term value = term.type().isBinary() ? term : spelled(term);
    return Term.strictPerBatch(
            LogicalType.text(2 * digest(algorithm).getDigestLength()),
            () -> {
              MessageDigest digest = digest(algorithm);
              return (args, out) -> {
                digest.update(args.array(0), args.start(0), args.length(0));
                ValueText.hex(digest.digest(), 0, digest.getDigestLength(), out.nextValue());
                out.endValue();
              };
            },
            value)
        .oneToOneWith(value);
  }

  private static MessageDigest digest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has " + algorithm, e);
    }
  }

  private static void add(Args args, int start, int end, ColumnVector out) {
    out.addBytes(args.array(0), start, end - start);
  }
}
