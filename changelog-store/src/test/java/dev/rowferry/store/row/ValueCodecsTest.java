package dev.rowferry.store.row;

import static dev.rowferry.store.row.RandomValues.TYPES;
import static dev.rowferry.store.row.RandomValues.held;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;

class ValueCodecsTest {
  @Property(seed = "1", tries = 300)
  void everyValueReadsBackFromItsText(@ForAll long seed) {
    Random random = new Random(seed);
    for (LogicalType type : TYPES) {
      ColumnVector vector = new ColumnVector(type);
      RandomValues.add(vector, random);
      String text = ValueText.of(vector, 0);

      ValueParser.add(vector, text);

      assertThat(held(vector, 1)).as("%s %s", type, text).isEqualTo(held(vector, 0));
    }
  }

  @Property(seed = "2", tries = 300)
  void damagedTextIsAValueOrIsRefusedAndAddsNothing(@ForAll long seed) {
    Random random = new Random(seed);
    String marks = "0123456789-+.: eETZBCx\\";
    for (LogicalType type : TYPES) {
      ColumnVector original = new ColumnVector(type);
      RandomValues.add(original, random);
      StringBuilder text = new StringBuilder(ValueText.of(original, 0));
      int at = random.nextInt(text.length() + 1);
      text.replace(at, at + random.nextInt(3), "" + marks.charAt(random.nextInt(marks.length())));

      ColumnVector vector = new ColumnVector(type);
      try {
        ValueParser.add(vector, text.toString());
      } catch (BadValue e) {
        assertThat(vector.sizeBytes()).isZero();
        continue;
      }
      ValueParser.add(vector, ValueText.of(vector, 0));
      assertThat(held(vector, 1)).as("%s %s", type, text).isEqualTo(held(vector, 0));
    }
  }

  @Property(seed = "3", tries = 2000)
  void aDecimalIsTakenOnlyIfItFitsExactly(
      @ForAll @NumericChars @Chars({'.', '-'}) @StringLength(max = 9) String text) {
    BigDecimal expected;
    try {
      expected = new BigDecimal(text).setScale(2);
      expected = expected.precision() > 6 ? null : expected;
    } catch (NumberFormatException | ArithmeticException e) {
      expected = null;
    }

    ColumnVector vector = new ColumnVector(LogicalType.decimal(6, 2));
    BigDecimal actual;
    try {
      ValueParser.add(vector, text);
      actual = Values.decimal(vector, 0);
    } catch (BadValue e) {
      actual = null;
    }

    assertThat(actual).isEqualTo(expected);
  }

  @Property(seed = "4", tries = 500)
  void datesAreWrittenAsJavaWritesThem(@ForAll @IntRange(min = -719_162, max = 2_932_896) int day) {
    LocalDate date = LocalDate.ofEpochDay(day);
    ColumnVector vector = new ColumnVector(LogicalType.DATE);

    Values.add(vector, date);

    assertThat(ValueText.of(vector, 0)).isEqualTo(date.toString());
    assertThat(Values.get(vector, 0)).isEqualTo(date);
  }

  @Property(seed = "5", tries = 500)
  void aKeyDecodesToItsValues(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogicalType> types = random.ints(3, 0, TYPES.size()).mapToObj(TYPES::get).toList();
    RowBatch original = rows(types, 1, random);
    RowBatch decoded = RowBatch.empty(types);

    Keys.decode(key(original, 0), 0, decoded);

    assertThat(held(decoded)).isEqualTo(held(original));
  }

  @Property(seed = "6", tries = 1000)
  void keysSortAsTheirValuesDo(@ForAll long seed) {
    RowBatch rows = rows(List.of(LogicalType.BINARY, LogicalType.INT64), 2, new Random(seed));
    int order =
        Arrays.compareUnsigned(
            (byte[]) Values.get(rows.column(0), 0), (byte[]) Values.get(rows.column(0), 1));
    int numbers = Long.compare(rows.column(1).getLong(0), rows.column(1).getLong(1));

    assertThat(keyOrder(rows)).isEqualTo(order != 0 ? Integer.signum(order) : numbers);
    assertThat(keyOrder(rows.project(new int[] {1}))).isEqualTo(numbers);
  }

  private static int keyOrder(RowBatch rows) {
    return Integer.signum(Arrays.compareUnsigned(key(rows, 0), key(rows, 1)));
  }

  private static RowBatch rows(List<LogicalType> types, int count, Random random) {
    RowBatch batch = RowBatch.empty(types);
    for (int i = 0; i < count * types.size(); i++) {
      RandomValues.add(batch.column(i % types.size()), random);
    }
    return batch;
  }

  private static byte[] key(RowBatch batch, int row) {
    Bytes out = new Bytes(0);
    Keys.encode(batch, IntStream.range(0, batch.width()).toArray(), row, out);
    return out.toArray();
  }
}
