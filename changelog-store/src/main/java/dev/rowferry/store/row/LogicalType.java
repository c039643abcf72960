package dev.rowferry.store.row;

import java.util.Locale;

/**
 * What a column holds, whichever engine it came from.
 *
 * @param size bits of a signed integer, digits of a decimal, characters of text or bytes of a
 *     binary; {@link #UNBOUNDED} where there is no bound or the kind has no size
 * @param scale digits after the point of a decimal, or of a time's seconds
 */
public record LogicalType(Kind kind, int size, int scale) {
  public static final int UNBOUNDED = 0;

  /** The most digits that a decimal can have and still be held in a long. */
  public static final int LONG_DECIMAL_DIGITS = 18;

  public static final LogicalType BOOLEAN = of(Kind.BOOLEAN);
  public static final LogicalType INT32 = integer(32);
  public static final LogicalType INT64 = integer(64);
  public static final LogicalType FLOAT32 = of(Kind.FLOAT32);
  public static final LogicalType FLOAT64 = of(Kind.FLOAT64);
  public static final LogicalType DECIMAL = decimal(UNBOUNDED, 0);
  public static final LogicalType TEXT = text(UNBOUNDED);
  public static final LogicalType BINARY = binary(UNBOUNDED);
  public static final LogicalType JSON = of(Kind.JSON);
  public static final LogicalType UUID = of(Kind.UUID);
  public static final LogicalType DATE = of(Kind.DATE);

  /** The families of types, each with the way that a {@link ColumnVector} holds it. */
  public enum Kind {
    /** A long, 0 or 1. */
    BOOLEAN,
    /** A long. An unsigned integer is a signed one with one more bit. */
    INTEGER,
    /**
     * Up to 18 digits, the unscaled long or {@link Values#DECIMAL_NAN}. Otherwise plain ASCII
     * digits with exactly {@code scale} of them after the point; when unbounded, with any number of
     * them, or {@code NaN}, {@code Infinity} or {@code -Infinity}.
     */
    DECIMAL,
    /** The bits of the float, widened to a double. */
    FLOAT32,
    /** The bits of the double. */
    FLOAT64,
    /** UTF-8. */
    TEXT,
    /** UTF-8 whose trailing spaces are padding. */
    CHAR,
    /** UTF-8 text of a JSON document. */
    JSON,
    /** 36 lower-case ASCII characters. */
    UUID,
    /** Bytes. */
    BINARY,
    /** Exactly {@code size} bytes. */
    FIXED_BINARY,
    /** A long, see {@link Temporals}. */
    DATE,
    /** A date and time of day without a zone, as a long: see {@link Temporals}. */
    TIMESTAMP,
    /** A {@link #TIMESTAMP} in UTC that stands for a moment. */
    INSTANT,
    /** A moment with its own offset, as ASCII: {@code 2024-03-10 02:30:00.5+05:30}. */
    OFFSET_TIMESTAMP,
    /** Ticks since midnight, up to 24:00:00. */
    TIME,
    /** Ticks, of either sign and past a day. */
    DURATION
  }

  public LogicalType {
    boolean valid =
        size >= 0
            && scale >= 0
            && switch (kind) {
              case INTEGER -> size >= 2 && size <= Long.SIZE && scale == 0;
              case DECIMAL -> scale <= size && size <= 1000;
              case TEXT, BINARY -> scale == 0;
              case CHAR, FIXED_BINARY -> size > 0 && scale == 0;
              case TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME, DURATION ->
                  size == 0 && scale <= Temporals.MAX_DIGITS;
              case BOOLEAN, FLOAT32, FLOAT64, JSON, UUID, DATE -> size == 0 && scale == 0;
            };
    if (!valid) {
      throw new IllegalArgumentException("no such type: " + kind + "(" + size + "," + scale + ")");
    }
  }

  private static LogicalType of(Kind kind) {
    return new LogicalType(kind, 0, 0);
  }

  public static LogicalType integer(int bits) {
    return new LogicalType(Kind.INTEGER, bits, 0);
  }

  public static LogicalType decimal(int digits, int scale) {
    return new LogicalType(Kind.DECIMAL, digits, scale);
  }

  public static LogicalType text(int characters) {
    return new LogicalType(Kind.TEXT, characters, 0);
  }

  public static LogicalType binary(int bytes) {
    return new LogicalType(Kind.BINARY, bytes, 0);
  }

  /** A type of one of the kinds with seconds in them. */
  public static LogicalType temporal(Kind kind, int fractionDigits) {
    return new LogicalType(kind, 0, fractionDigits);
  }

  /** Whether values are held as longs; all others are held as bytes. */
  public boolean isLong() {
    return switch (kind) {
      case BOOLEAN, INTEGER, FLOAT32, FLOAT64, DATE, TIMESTAMP, INSTANT, TIME, DURATION -> true;
      case DECIMAL -> size != UNBOUNDED && size <= LONG_DECIMAL_DIGITS;
      case TEXT, CHAR, JSON, UUID, BINARY, FIXED_BINARY, OFFSET_TIMESTAMP -> false;
    };
  }

  public boolean isText() {
    return kind == Kind.TEXT || kind == Kind.CHAR || kind == Kind.JSON;
  }

  public boolean isBinary() {
    return kind == Kind.BINARY || kind == Kind.FIXED_BINARY;
  }

  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case DECIMAL -> size == UNBOUNDED ? name : name + "(" + size + "," + scale + ")";
      case TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME, DURATION -> name + "(" + scale + ")";
      default -> size == UNBOUNDED ? name : name + "(" + size + ")";
    };
  }
}
