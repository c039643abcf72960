package dev.rowferry.agent.copy;

import static dev.rowferry.agent.shape.Tables.batch;
import static dev.rowferry.agent.shape.Tables.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.shape.Tables;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalCopyTest {
  private static final Column ID = new Column("id", LogicalType.INT32);
  private static final TableSchema TABLE = Tables.table("t", ID, new Column("v", LogicalType.TEXT));

  @TempDir Path folder;
  private final List<String> seen = new ArrayList<>();

  private void see(RowBatch rows) {
    seen.addAll(lines(rows));
  }

  private LocalCopy filled(long memoryBytes, String... rows) {
    LocalCopy copy = new LocalCopy(folder, memoryBytes);
    try (LocalCopy.Update update = copy.replace(TABLE, unused -> {})) {
      update.add(Change.UPSERT, batch(TABLE.types(), rows));
      update.finish("0");
    }
    return copy;
  }

  @ParameterizedTest
  @ValueSource(longs = {2000, 1 << 20})
  void followsRandomChangesInMemoryAndSplit(long memoryBytes) {
    LocalCopy copy = filled(memoryBytes);
    Map<Integer, String> model = new HashMap<>();
    Random random = new Random(4);
    for (int log = 1; log < 5; log++) {
      seen.clear();
      try (LocalCopy.Update update = copy.change("" + (log - 1), TABLE, this::see)) {
        for (int n = 0; n < 200; n++) {
          int id = random.nextInt(150);
          if (random.nextInt(3) == 0) {
            model.remove(id);
            update.add(Change.DELETE, batch(TABLE.keyTypes(), "" + id));
          } else {
            model.put(id, id + "|" + List.of("", "NULL", "v" + n).get(n % 3));
            update.add(Change.UPSERT, batch(TABLE.types(), model.get(id)));
          }
        }
        assertThat(update.finish("" + log)).isEqualTo(model.size());
      }
      assertThat(seen).containsExactlyInAnyOrderElementsOf(model.values());
      copy.keepOnly(List.of("" + log));
      assertThat(copy.has("" + (log - 1))).isFalse();
    }
  }

  @Test
  void rowsKeepTheirPlaceAndGainNewColumns() {
    LocalCopy copy = filled(1 << 20, "1|a", "2|b", "3|c");
    TableSchema wider =
        Tables.table(
            "t",
            new Column("id", LogicalType.INT64),
            new Column("n", LogicalType.INT32),
            TABLE.column("v"));
    try (LocalCopy.Update update = copy.change("0", wider, this::see)) {
      update.add(Change.UPSERT, batch(wider.types(), "0|5|new", "2|7|B"));
      update.finish("1");
    }
    assertThat(seen).containsExactly("1|NULL|a", "2|7|B", "3|NULL|c", "0|5|new");
  }

  @Test
  void readsAStoredSampleAndNoOtherVersion() throws IOException {
    String sample =
        "00000000000000710015726f776665727279206c6f63616c20636f707920310000000200026964000749"
            + "4e54454745520000002000000000000176000454455854000000000000000000000020273d69dd000000"
            + "000200000000000000000100000000000000000200000001ffffffff61";
    Path file =
        Files.write(
            folder.resolve("cfcd2084-95d5-35ef-a6e7-dff9f98764da.rows"),
            HexFormat.of().parseHex(sample));
    try (LocalCopy.Update update = new LocalCopy(folder).change("0", TABLE, this::see)) {
      update.finish("1");
    }
    assertThat(seen).containsExactly("1|a", "2|NULL");
    Files.write(file, HexFormat.of().parseHex(sample.replace("636f70792031", "636f70792032")));
    assertThat(new LocalCopy(folder).has("0")).isFalse();
  }

  @Test
  void anUnfinishedOrDamagedVersionCountsAsMissing() throws IOException {
    LocalCopy copy = filled(1 << 20, "1|a");
    copy.change("0", TABLE, this::see).close();
    assertThat(copy.has("1")).isFalse();
    Path file = folder.toFile().listFiles()[0].toPath();
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
    assertThat(copy.has("0")).isFalse();
    bytes[bytes.length - 1] ^= 1;
    Files.write(file, bytes);
    try (LocalCopy.Update update = copy.change("0", TABLE, this::see)) {
      assertThatThrownBy(() -> update.finish("1")).hasMessageContaining("is damaged");
    }
    assertThat(copy.has("0")).isFalse();
    assertThat(seen).isEmpty();
  }
}
