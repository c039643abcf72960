package dev.rowferry.agent.convert;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.Limits.Oddity;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.job.Loss;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Utf8;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.OffsetDateTime;
import java.util.Set;
import java.util.UUID;

/**
 * Turns a vector into one of a target column's type, exactly or not at all. Only the losses that
 * the job names are made.
 */
public final class Conversion {
  private static final String WIDEN =
      "Give the target's column a type that holds it, or change the value with `set`";

  private final Column to;
  private final LogicalType type;
  private final Limits limits;
  private final Set<Loss> allowed;

  public Conversion(Column to, Limits limits, Set<Loss> allowed) {
    this.to = to;
    this.limits = limits;
    this.allowed = allowed;
    type = to.type();
  }

  /** Throws {@link BadRow} for the first value that would not arrive as it is. */
  public ColumnVector apply(ColumnVector values) {
    ColumnVector result = heldAlike(values.type()) ? values.as(type) : throughText(values);
    switch (type.kind()) {
      case BOOLEAN, INTEGER, DECIMAL, FLOAT32, FLOAT64 -> NumberLimits.check(result, limits);
      case TEXT, CHAR, JSON -> result = text(result, values.type().kind());
      case BINARY, FIXED_BINARY -> checkBinary(result);
      case DATE, TIMESTAMP, INSTANT, TIME, DURATION -> result = times(result);
      case OFFSET_TIMESTAMP -> result = offsetTimes(result);
      case UUID -> {}
    }
    if (!to.nullable() || limits.check() != Limits.Check.NONE) {
      checkEach(result);
    }
    return result;
  }

  private boolean heldAlike(LogicalType from) {
    Kind kind = from.kind();
    return switch (type.kind()) {
      case BOOLEAN, INTEGER -> kind == Kind.BOOLEAN || kind == Kind.INTEGER;
      case DECIMAL ->
          from.equals(type)
              || (kind == Kind.DECIMAL
                  && from.isLong()
                  && type.isLong()
                  && from.scale() == type.scale());
      case FLOAT32, FLOAT64 -> kind == Kind.FLOAT32 || kind == Kind.FLOAT64;
      case TEXT, CHAR, JSON -> from.isText();
      case BINARY, FIXED_BINARY -> from.isBinary();
      case TIMESTAMP, INSTANT -> kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
      case TIME, DURATION -> kind == Kind.TIME || kind == Kind.DURATION;
      case UUID, DATE, OFFSET_TIMESTAMP -> kind == type.kind();
    };
  }

  /** Each value has one text, and the parser refuses what the new type would change. */
  private ColumnVector throughText(ColumnVector values) {
    boolean isFloat = type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64;
    boolean asNumber = values.type().kind() == Kind.BOOLEAN && !type.isText();
    ColumnVector result = new ColumnVector(type, values.size(), 64);
    Bytes text = new Bytes(64);
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        result.addNull();
        continue;
      }
      text.setLength(0);
      if (asNumber) {
        ValueText.integer(values.getLong(row), text);
      } else {
        ValueText.write(values, row, text);
      }
      try {
        ValueParser.add(result, text.array(), 0, text.length());
      } catch (BadValue e) {
        throw new BadRow(row, e.reason(), WIDEN);
      }
      if (isFloat && !keptItsDigits(text, result, row)) {
        throw new BadRow(row, "has more digits than " + type + " keeps", WIDEN);
      }
    }
    return result;
  }

  private static boolean keptItsDigits(Bytes text, ColumnVector floats, int row) {
    double value = floats.getDouble(row);
    int surelyKept = floats.type().kind() == Kind.FLOAT32 ? 6 : 15;
    if (!Double.isFinite(value) || (text.length() <= surelyKept && Math.abs(value) > 1e-30)) {
      return true;
    }
    // Any spelling of this very float will do, not only the shortest.
    BigDecimal written = new BigDecimal(text.toString().strip()).stripTrailingZeros();
    return written.compareTo(new BigDecimal(ValueText.of(floats, row))) == 0
        || written.compareTo(new BigDecimal(value).round(new MathContext(written.precision())))
            == 0;
  }

  private ColumnVector text(ColumnVector values, Kind from) {
    ColumnVector text =
        limits.holds().contains(Oddity.NUL_CHARACTERS) ? values : withoutNuls(values);
    boolean padded = type.kind() == Kind.CHAR;
    if (type.size() == LogicalType.UNBOUNDED) {
      return text;
    }
    for (int row = 0; row < text.size(); row++) {
      int length = text.length(row);
      if (length > type.size() && characters(text, row) > type.size()) {
        throw new BadRow(row, "is longer than " + type.size() + " characters", WIDEN);
      }
      if (padded
          && from != Kind.CHAR
          && length > 0
          && text.array()[text.offset(row + 1) - 1] == ' '
          && !(limits.holds().contains(Oddity.PADDING) && characters(text, row) == type.size())) {
        throw new BadRow(row, "ends in a space, which a padded column does not keep", WIDEN);
      }
    }
    return text;
  }

  private static int characters(ColumnVector text, int row) {
    return Utf8.count(text.array(), text.offset(row), text.offset(row + 1));
  }

  private ColumnVector withoutNuls(ColumnVector text) {
    if (!Bytes.hasZero(text.array(), text.offset(text.size()))) {
      return text;
    }
    ColumnVector result = new ColumnVector(type, text.size(), text.offset(text.size()));
    for (int row = 0; row < text.size(); row++) {
      if (text.isNull(row)) {
        result.addNull();
        continue;
      }
      for (int at = text.offset(row); at < text.offset(row + 1); at++) {
        if (text.array()[at] != 0) {
          result.nextValue().put(text.array()[at]);
        } else {
          allow(Loss.NUL_CHARACTERS, row, "has a NUL character", "to leave those out");
        }
      }
      result.endValue();
    }
    return result;
  }

  private void checkBinary(ColumnVector values) {
    for (int row = 0; type.size() != LogicalType.UNBOUNDED && row < values.size(); row++) {
      int length = values.length(row);
      if (length > type.size()
          || (type.kind() == Kind.FIXED_BINARY && length < type.size() && !values.isNull(row))) {
        throw new BadRow(row, "has " + length + " bytes, and the column " + type.size(), WIDEN);
      }
    }
  }

  /** Returns the same vector unless a value must change. */
  private ColumnVector times(ColumnVector values) {
    ColumnVector result = values;
    long unit = Temporals.ticksPerDigit(type.scale());
    for (int row = 0; row < values.size(); row++) {
      long value = values.getLong(row);
      boolean lost = values.isNull(row) || isLostDate(value, row);
      long stored = lost || type.kind() == Kind.DATE ? value : storedTime(value, unit, row);
      if (result == values && (stored != value || lost != values.isNull(row))) {
        result = new ColumnVector(type, values.size(), 0);
        for (int earlier = 0; earlier < row; earlier++) {
          result.addFrom(values, earlier);
        }
      }
      if (result != values && lost) {
        result.addNull();
      } else if (result != values) {
        result.addLong(stored);
      }
    }
    return result;
  }

  private boolean isLostDate(long value, int row) {
    Kind kind = type.kind();
    if (kind == Kind.TIME && (value < 0 || value > Temporals.TICKS_PER_DAY)) {
      throw new BadRow(row, "is not a time of day", WIDEN);
    }
    if (kind == Kind.TIME
        || kind == Kind.DURATION
        || Temporals.isOnCalendar(kind == Kind.DATE ? value : Temporals.dateOf(value))) {
      return false;
    }
    if (Temporals.isInfinite(value)) {
      if (!limits.holds().contains(Oddity.INFINITIES)) {
        throw new BadRow(row, "is infinite", WIDEN);
      }
      return false;
    }
    if (limits.holds().contains(Oddity.ZERO_DATES)) {
      return false;
    }
    allow(Loss.ZERO_DATES, row, "is not a day on the calendar", "to write NULL for such dates");
    return true;
  }

  private long storedTime(long value, long unit, int row) {
    if (Temporals.isInfinite(value)) {
      return value;
    }
    long excess = type.kind() == Kind.DURATION ? value % unit : Math.floorMod(value, unit);
    long stored = limits.storedTime().applyAsLong(value - excess);
    if (stored != value) {
      tooPrecise(row);
    }
    return stored;
  }

  private ColumnVector offsetTimes(ColumnVector values) {
    ColumnVector result = new ColumnVector(type, values.size(), 64);
    int unit = (int) Temporals.ticksPerDigit(type.scale()) * Temporals.NANOS_PER_TICK;
    for (int row = 0; row < values.size(); row++) {
      if (Values.get(values, row) instanceof OffsetDateTime time && time.getNano() % unit != 0) {
        tooPrecise(row);
        Values.add(result, time.minusNanos(time.getNano() % unit));
      } else {
        result.addFrom(values, row);
      }
    }
    return result;
  }

  private void tooPrecise(int row) {
    allow(Loss.TIME_PRECISION, row, "is more precise than the column", "to cut it to fit");
  }

  private void allow(Loss loss, int row, String reason, String effect) {
    if (!allowed.contains(loss)) {
      throw new BadRow(
          row, reason, "Mend the value, or add `allow_loss: " + Names.of(loss) + "` " + effect);
    }
  }

  private void checkEach(ColumnVector values) {
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        if (!to.nullable()) {
          throw new BadRow(
              row,
              "is NULL, and the column is NOT NULL",
              "Let the target's column be NULL, or give it a value with `set`");
        }
      } else {
        try {
          limits.check().check(values, row);
        } catch (BadValue e) {
          throw new BadRow(row, e.reason(), WIDEN);
        }
      }
    }
  }

  static BadRow unfit(int row, String reason) {
    return new BadRow(row, reason, WIDEN);
  }
}
