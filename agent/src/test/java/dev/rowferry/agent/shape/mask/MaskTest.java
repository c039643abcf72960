package dev.rowferry.agent.shape.mask;

import static dev.rowferry.agent.shape.Tables.evaluate;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.shape.Tables;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Values;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskTest {
  private static final LogicalType TEXT = LogicalType.TEXT;

  private static String mask(String name, LogicalType type, String value) {
    return evaluate(name + "(x)", type, value).get(0);
  }

  // CPython hashes bytes with SipHash-1-3, and with a zero key under PYTHONHASHSEED=0.
  @Test
  void hashIsSipHash13() {
    byte[] text = "0123456789abcde".getBytes(UTF_8);
    SipHash hash = new SipHash(0, 0);
    assertThat(hash.hash(text, 0, 15)).isEqualTo(2807106383851130827L);
    assertThat(hash.hash(0x3736353433323130L, 0x65646362613938L)).isEqualTo(2807106383851130827L);
  }

  /** Users' targets hold these, so a change here would break their joins. */
  @Test
  void masksNeverChange() {
    assertThat(
            List.of(
                mask("mask_email", TEXT, "Mary.Smith7@example.org"),
                mask("mask_email", TEXT, "jürgen@東京.jp"),
                mask("mask_name", TEXT, "Mary Smith"),
                mask("mask_digits", TEXT, "+1 (415) 555-0134"),
                mask("mask_digits", TEXT, "DE89 3704 0044 0532 0130 00"),
                mask("mask_date", LogicalType.DATE, "1987-06-05"),
                mask("mask_hash", TEXT, "Mary"),
                mask("mask_redact", TEXT, "Mary"),
                Tables.SECRET.fingerprint()))
        .containsExactly(
            "Xgjn.Tdhiv8@pgnvtvu.qzi",
            "mûqfjo@袧儛.yh",
            "Ainsley Lopez",
            "+7 (715) 758-4269",
            "DE79 4221 1473 0700 4039 34",
            "1987-11-28",
            "e0420f873df5b19c04a04aed10ab8f6c",
            "****",
            "d6b18f8cbf31fe45");
  }

  @Test
  void aMillionAddressesStayUniqueAndKeepTheirLength() {
    Mask mask = Mask.of("mask_email", TEXT, Tables.SECRET);
    ColumnVector in = new ColumnVector(TEXT);
    ColumnVector out = new ColumnVector(TEXT);
    Masker masker = mask.maskers().get();
    Set<String> seen = new HashSet<>();
    for (int row = 0; row < 1_000_000; row++) {
      in.addBytes((Integer.toString(row, 36) + "@a.io").getBytes(UTF_8));
      masker.mask(in, row, out);
      seen.add(Values.string(out, row));
      if (out.length(row) != in.length(row)) {
        throw new AssertionError("the length of row " + row + " changed");
      }
    }
    assertThat(seen).hasSize(1_000_000);
  }

  @Property(tries = 300, seed = "3")
  void emailKeepsLengthAndIgnoresCase(@ForAll String any) {
    String text = new String(any.getBytes(UTF_8), UTF_8).replace("|", "") + "Ab";
    String masked = mask("mask_email", TEXT, text);
    assertThat(masked.codePoints().count()).isEqualTo(text.codePoints().count());
    assertThat(masked.getBytes(UTF_8)).hasSameSizeAs(text.getBytes(UTF_8));
    assertThat(mask("mask_email", TEXT, text.substring(0, text.length() - 2) + "aB"))
        .isEqualToIgnoringCase(masked)
        .isNotEqualTo(masked);
  }

  @Property(tries = 60, seed = "5")
  void permutesEveryRange(@ForAll @IntRange(min = 1, max = 3000) int count) {
    Permutation permutation = new Permutation(Tables.SECRET.key("test"));
    assertThat(
            LongStream.range(0, count)
                .map(value -> permutation.apply(value, count))
                .sorted()
                .toArray())
        .isEqualTo(LongStream.range(0, count).toArray());
  }

  @Test
  void digitsPermuteASmallintWithinItself() {
    String[] all =
        IntStream.rangeClosed(Short.MIN_VALUE, Short.MAX_VALUE)
            .mapToObj(String::valueOf)
            .toArray(String[]::new);
    List<String> masked = evaluate("mask_digits(x)", LogicalType.integer(16), all);
    assertThat(new HashSet<>(masked).equals(Set.of(all))).isTrue();
    assertThat(IntStream.range(0, all.length).filter(i -> all[i].equals(masked.get(i))).count())
        .isLessThan(50);
  }

  @Property(tries = 300, seed = "7")
  void digitsAreTheSameInEveryTypeThatHoldsThem(@ForAll long number) {
    String value = Long.toUnsignedString(number);
    String masked = mask("mask_digits", TEXT, value);
    assertThat(masked)
        .hasSameSizeAs(value)
        .isEqualTo(mask("mask_digits", LogicalType.decimal(20, 0), value));
    assertThat(Long.parseUnsignedLong(masked) < 0).isEqualTo(number < 0);
    if (number >= 0) {
      assertThat(mask("mask_digits", LogicalType.INT64, value)).isEqualTo(masked);
    }
  }

  @Test
  void digitsKeepTheFormat() {
    String plain = mask("mask_digits", TEXT, "123456789");
    assertThat(mask("mask_digits", TEXT, "123-45-6789"))
        .isEqualTo(plain.replaceAll("(...)(..)(....)", "$1-$2-$3"));
    assertThat(mask("mask_digits", TEXT, "٠١٢٣٤٥")).matches("[٠-٩]{6}").isNotEqualTo("٠١٢٣٤٥");
  }

  @Test
  void datesMoveWithinTheirYearOneToOne() {
    String[] days =
        LocalDate.of(2024, 1, 1)
            .datesUntil(LocalDate.of(2025, 1, 1))
            .map(String::valueOf)
            .toArray(String[]::new);
    List<String> masked = evaluate("mask_date(x)", LogicalType.DATE, days);
    assertThat(masked).containsExactlyInAnyOrder(days);
    assertThat(IntStream.range(0, days.length)).noneMatch(i -> days[i].equals(masked.get(i)));
    assertThat(mask("mask_date", LogicalType.temporal(Kind.TIMESTAMP, 0), days[0] + " 10:11:12"))
        .isEqualTo(masked.get(0) + " 10:11:12")
        .isEqualTo(mask("mask_date", TEXT, days[0] + " 10:11:12"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mask_email", "mask_name", "mask_digits", "mask_hash", "mask_redact"})
  void fitsTheColumnAndKeepsNull(String name) {
    List<String> masked = evaluate(name + "(x)", LogicalType.text(3), "a17", "NULL");
    assertThat(masked.get(0)).hasSizeLessThanOrEqualTo(3).isNotEqualTo("a17");
    assertThat(masked.get(1)).isEqualTo("NULL");
  }

  @Test
  void anotherSecretGivesOtherMasks() {
    ColumnVector in = Tables.batch(List.of(TEXT), "mary@example.org").column(0);
    ColumnVector out = new ColumnVector(TEXT);
    Mask.of("mask_email", TEXT, new MaskSecret("another")).maskers().get().mask(in, 0, out);
    assertThat(Values.string(out, 0)).isNotEqualTo(mask("mask_email", TEXT, "mary@example.org"));
  }
}
