package dev.rowferry.agent.dialect.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.capture.KeySet;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.TableName;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PgOutputTest {
  private static Watch watch() {
    List<Column> columns = List.of(new Column("id", LogicalType.INT64));
    CatalogTable table = CatalogTable.plain(TableName.of("t"), columns, List.of("id"));
    return new Watch(table, List.of("id"), "place", new KeySet.Budget());
  }

  private static PgOutput log(Watch watch, String snapshot) {
    PgOutput log = new PgOutput(Map.of(7, List.of(watch)), snapshot);
    log.accept(ByteBuffer.wrap("R\0\0\0\7s\0t\0d\0\1\1id\0\0\0\0\0\0\0\0\0".getBytes(UTF_8)));
    return log;
  }

  private static ByteBuffer begin(long commit, long transaction) {
    return ByteBuffer.allocate(21)
        .put((byte) 'B')
        .putLong(commit)
        .putLong(0)
        .putInt((int) transaction)
        .flip();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "10:10:|9|-1",
        "10:10:|10|500",
        "5:10:5,8|8|500",
        "5:10:5,8|7|-1",
        "4294967290:4294967300:|4294967295|-1",
        "4294967290:4294967290:|4294967299|500"
      })
  void stopsAtTheFirstTransactionThatTheSnapshotDoesNotSee(
      String snapshot, long transaction, long stop) {
    PgOutput log = log(watch(), snapshot);
    log.accept(begin(500, transaction));
    log.accept(begin(600, transaction));
    assertThat(log.finish().orElse(-1)).isEqualTo(stop);
  }

  @Property(seed = "5", tries = 300)
  void aChangeGivesAKeyOrADoubtHoweverItIsDamaged(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] insert = "I\0\0\0\7N\0\1t\0\0\0\00242".getBytes(UTF_8);
    insert[1 + random.nextInt(insert.length - 1)] = (byte) random.nextInt();
    Watch watch = watch();
    PgOutput log = log(watch, "1:1:");
    log.accept(ByteBuffer.wrap(insert, 0, insert.length - random.nextInt(3)));
    log.finish();
    assertThat(watch.doubt() != null || watch.keys().size() == 1).isTrue();
  }

  @Test
  void anUnknownMessageMeansComparingEverything() {
    Watch watch = watch();
    log(watch, "1:1:").accept(ByteBuffer.wrap(new byte[] {'?'}));
    assertThat(watch.doubt()).contains("cannot be read");
  }
}
