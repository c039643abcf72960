package dev.rowferry.agent.shape.mask;

import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.ValueParser;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A mask for values of one type. What it gives depends on the secret and the value, never on the
 * table, the engine or the other rows.
 *
 * @param oneToOne whether different values keep different masks
 */
public record Mask(LogicalType type, boolean oneToOne, Supplier<Masker> maskers) {
  public static final List<String> NAMES =
      List.of("mask_email", "mask_name", "mask_digits", "mask_date", "mask_hash", "mask_redact");

  private static final int STARS = 4;

  /** The mask with one of the {@link #NAMES}, or null if it does not take this type. */
  public static @Nullable Mask of(String name, LogicalType type, MaskSecret secret) {
    Kind kind = type.kind();
    return switch (name) {
      case "mask_email" -> kind == Kind.TEXT ? email(type, secret) : null;
      case "mask_name" -> kind == Kind.TEXT ? name(type, secret) : null;
      case "mask_digits" ->
          kind == Kind.TEXT || kind == Kind.INTEGER || kind == Kind.DECIMAL
              ? digits(type, secret)
              : null;
      case "mask_date" ->
          switch (kind) {
            case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TEXT -> date(type, secret);
            default -> null;
          };
      case "mask_hash" ->
          switch (kind) {
            case INTEGER, DECIMAL -> digits(type, secret);
            case TEXT, UUID, BINARY, FIXED_BINARY -> hash(type, secret);
            default -> null;
          };
      default -> redact(type);
    };
  }

  private static Mask email(LogicalType type, MaskSecret secret) {
    Permutation permutation = new Permutation(secret.key("email"));
    return new Mask(type, true, () -> new EmailMasker(permutation));
  }

  private static Mask name(LogicalType type, MaskSecret secret) {
    SipHash key = secret.key("name");
    return new Mask(type, false, () -> new NameMasker(key));
  }

  private static Mask digits(LogicalType type, MaskSecret secret) {
    Permutation permutation = new Permutation(secret.key("digits"));
    return new Mask(
        type.kind() == Kind.INTEGER ? DigitsMasker.fitting(type) : type,
        true,
        () -> new DigitsMasker(permutation));
  }

  private static Mask date(LogicalType type, MaskSecret secret) {
    DateMasker masker = new DateMasker(secret.key("date"));
    return new Mask(type, true, () -> masker);
  }

  private static Mask hash(LogicalType type, MaskSecret secret) {
    SipHash high = secret.key("hash high");
    SipHash low = secret.key("hash low");
    int whole = type.isBinary() ? HashMasker.BYTES : 2 * HashMasker.BYTES;
    int size = type.size() == LogicalType.UNBOUNDED ? whole : Math.min(whole, type.size());
    LogicalType result =
        type.kind() == Kind.UUID
            ? type
            : type.isBinary() ? LogicalType.binary(size) : LogicalType.text(size);
    return new Mask(result, size == whole, () -> new HashMasker(high, low));
  }

  private static Mask redact(LogicalType type) {
    ColumnVector blank = new ColumnVector(type);
    ValueParser.add(
        blank,
        switch (type.kind()) {
          case BOOLEAN, INTEGER, DECIMAL, FLOAT32, FLOAT64 -> "0";
          case TEXT, CHAR -> "*".repeat(type.size() == 0 ? STARS : Math.min(STARS, type.size()));
          case JSON -> "{}";
          case UUID -> "00000000-0000-0000-0000-000000000000";
          case BINARY -> "\\x";
          case FIXED_BINARY -> "\\x" + "00".repeat(type.size());
          case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP -> "2000-01-01";
          case TIME, DURATION -> "00:00";
        });
    return new Mask(type, false, () -> (in, row, out) -> out.addFrom(blank, 0));
  }
}
