package dev.rowferry.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.row.TableSchema;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logs and keys that version 1 wrote, which every later program must read. Never rewrite them. */
class FormatSampleTest {
  @TempDir Path home;

  @Test
  void readsTheSampleOfVersion1() throws IOException, URISyntaxException {
    Path sample = Path.of(getClass().getResource("/format-1").toURI());
    Keyring keyring = new Keyring(home);
    keyring.importKeys(Files.readString(sample.resolve("sample-keys.txt")), "the sample");
    Feed feed =
        new Feed(
            new LocalFolder(sample), "sample", keyring, List.of(), List.of(), Clock.systemUTC());

    List<String> found = new ArrayList<>();
    for (ChangeLog log : feed.backlog(null).logs()) {
      for (LogTable table : log.manifest().tables()) {
        TableSchema schema = table.header().schema();
        for (Part part : table.parts()) {
          found.add(
              "# "
                  + log.manifest().position().sequence()
                  + " "
                  + schema.name()
                  + " "
                  + part.change());
          log.read(schema, part, batch -> found.addAll(TestFeeds.rows(batch)));
        }
      }
    }

    assertThat(found).isEqualTo(Files.readAllLines(sample.resolve("rows.txt")));
    assertThat(feed.check().faults()).isEmpty();
    assertThat(feed.heartbeat().orElseThrow().head().sequence()).isEqualTo(2);
  }
}
