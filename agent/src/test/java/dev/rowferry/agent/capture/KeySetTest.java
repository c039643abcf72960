package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeySetTest {
  private static final List<LogicalType> TYPES = List.of(LogicalType.INT64);

  @Property(seed = "5", tries = 100)
  void holdsEachKeyOnceInTheOrderThatItCame(@ForAll List<Byte> numbers) {
    RowBatch batch = RowBatch.empty(TYPES);
    numbers.forEach(number -> batch.column(0).addLong(number * 1_000_003L));
    KeySet keys = new KeySet(TYPES, new KeySet.Budget());
    IntStream.range(0, batch.size()).forEach(row -> keys.add(batch, new int[] {0}, row));
    List<Byte> distinct = numbers.stream().distinct().toList();
    RowBatch held = keys.batch(0, keys.size());
    assertThat(
            IntStream.range(0, held.size())
                .mapToObj(i -> (byte) (held.column(0).getLong(i) / 1_000_003)))
        .isEqualTo(distinct);
    for (int row = 0; row < batch.size(); row++) {
      assertThat(keys.indexOf(batch, new int[] {0}, row))
          .isEqualTo(distinct.indexOf(numbers.get(row)));
    }
  }

  @Test
  void tooManyKeysMeanComparingEverything() {
    CatalogTable table =
        CatalogTable.plain(
            TableName.of("t"), List.of(new Column("id", LogicalType.INT64)), List.of("id"));
    Watch watch = new Watch(table, List.of("id"), "place", new KeySet.Budget(1000));
    BatchBuilder keys = watch.newKeys();
    LongStream.range(0, 100).forEach(id -> keys.column(0).addLong(id));
    keys.flush();
    assertThat(watch.doubt()).contains("too many rows");
  }
}
