package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.apply.WriterId;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.log.Position;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLedgerTest {
  private static final UUID FEED = UUID.fromString("f0e1d2c3-0000-4000-8000-0123456789ab");
  private static final String POSITION_1 =
      """
      version=1
      feed=f0e1d2c3-0000-4000-8000-0123456789ab
      sequence=42
      manifest=abc
      epoch=3
      file.id=definition 200 4096
      note.name=text
      """;
  private static final String CLAIM_1 =
      """
      version=1
      path=t/{sequence}.csv
      writer=w
      description=the job j
      number=43
      content=def
      """;

  @TempDir Path folder;

  @Test
  void readsTheFirstFormat() {
    assertThat(with(".rowferry/w.position", POSITION_1).standing())
        .isEqualTo(
            new FolderLedger.Standing(
                new Position(FEED, 42, "abc", 3),
                Map.of("id", new FolderLedger.Written("definition", 200, 4096)),
                Map.of("name", "text")));
    FilePlan file = new FilePlan(null, "t/{sequence}.csv");
    assertThat(with(".rowferry/" + file.id() + ".claim", CLAIM_1).claim(file))
        .contains(new FolderLedger.Claim(new WriterId("w", "the job j"), 43, "def"));
  }

  @Test
  void refusesAnUnknownFormatAndADamagedFile() {
    String later = POSITION_1.replace("version=1", "version=2");
    assertThatThrownBy(() -> with(".rowferry/w.position", later).standing())
        .hasMessageContaining("format version 2");
    assertThatThrownBy(() -> with(".rowferry/w.position", "version=1\nfeed=f0").standing())
        .hasMessageContaining("is damaged");
  }

  private FolderLedger with(String path, String content) {
    LocalFolder files = new LocalFolder(folder);
    files.replace(path, content.getBytes(UTF_8));
    return new FolderLedger(files, new WriterId("w", ""));
  }
}
