package dev.rowferry.agent.subset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.Values;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeenTest {
  @Test
  void answersAsASetDoesAfterItMovesToDisk(@TempDir Path scratch) {
    Random random = new Random(7);
    RowBatch rows = RowBatch.empty(List.of(LogicalType.INT64, LogicalType.TEXT));
    int[] both = {0, 1};
    Set<String> expected = new HashSet<>();
    try (Seen seen = new Seen(scratch, 64 << 10)) {
      for (int row = 0; row < 30_000; row++) {
        long group = random.nextInt(2);
        long number = random.nextInt(8000);
        String text = random.nextBoolean() ? null : "";
        Values.add(rows.column(0), number);
        Values.add(rows.column(1), text);
        String value = group + "|" + number + "|" + text;

        assertThat(seen.contains(group, rows, both, row)).isEqualTo(expected.contains(value));
        assertThat(seen.add(group, rows, both, row)).isEqualTo(expected.add(value));
      }
    }
    assertThat(scratch).isEmptyDirectory();
  }
}
