package dev.rowferry.store.log;

import static dev.rowferry.store.log.Content.DELTA;
import static dev.rowferry.store.log.Content.SNAPSHOT;
import static dev.rowferry.store.log.TestFeeds.people;
import static dev.rowferry.store.log.TestFeeds.publish;
import static dev.rowferry.store.log.TestFeeds.rows;
import static dev.rowferry.store.log.TestFeeds.seal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.failure.UnknownOutcome;
import dev.rowferry.store.folder.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailingDropTest extends FeedFixture {
  private static PassingFault lost() {
    return new PassingFault("The connection was lost", "Try again");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLostAcknowledgementIsResolvedByReadingBack(boolean retriedByTheStore) {
    Folder forgetful =
        new WatchedFolder(drop) {
          @Override
          public boolean create(String path, byte[] content) {
            super.create(path, content);
            if (retriedByTheStore) {
              return super.create(path, content);
            }
            throw lost();
          }
        };

    Position position = publish(feed(forgetful, "reader", "writer"), SNAPSHOT, "a");

    assertThat(writer.head()).contains(position);
    assertThat(rows(writer.read(1).orElseThrow())).containsExactly("1|a");
  }

  @Test
  void partsStayWhenItIsUnknownWhetherTheManifestArrived() {
    Folder vanishing =
        new WatchedFolder(drop) {
          private boolean gone;

          @Override
          public boolean create(String path, byte[] content) {
            gone = super.create(path, content);
            throw lost();
          }

          @Override
          public Optional<byte[]> read(String path, int limitBytes) {
            if (gone) {
              throw lost();
            }
            return super.read(path, limitBytes);
          }
        };

    assertThatThrownBy(() -> publish(feed(vanishing, "reader", "writer"), SNAPSHOT, "a"))
        .isInstanceOf(UnknownOutcome.class);

    assertThat(rows(writer.read(1).orElseThrow())).containsExactly("1|a");
  }

  @Test
  void aFailedUploadPublishesNothing() {
    Folder full =
        new WatchedFolder(drop) {
          @Override
          public void replace(String path, byte[] content) {
            throw lost();
          }
        };

    assertThatThrownBy(() -> publish(feed(full, "reader"), SNAPSHOT, "a"))
        .hasMessageContaining("connection was lost");

    assertThat(paths("")).isEmpty();
  }

  @Test
  void theNextLogRemovesACrashedRunsParts() {
    Position first = publish(reader, SNAPSHOT, "a");
    seal(reader.draft(first, 0), DELTA, people(1, "crashed"));

    publish(reader, DELTA, "b");

    assertThat(paths(LAYOUT.runs(2))).hasSize(1);
    assertThat(rows(writer.read(2).orElseThrow())).containsExactly("1|b");
  }

  @Test
  void cleaningRemovesTheTemporaryFilesOfOldCrashesOnly() throws IOException {
    publish(reader, SNAPSHOT, "a");
    Path logs = directory.resolve("drop").resolve(LAYOUT.manifests());
    Path current = Files.createFile(logs.resolve(".rowferry-1.tmp"));
    Path old = Files.createFile(logs.resolve(".rowferry-2.tmp"));
    for (Path file : List.of(old, directory.resolve("drop").resolve(LAYOUT.manifest(1)))) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }

    reader.cleanLeftovers();

    assertThat(old).doesNotExist();
    assertThat(current).exists();
    assertThat(reader.sequences()).containsExactly(1);
  }

  @Test
  void cleaningSparesLogsAndTheDraftOfARunningReader() {
    publish(reader, SNAPSHOT, "a");
    Position head = publish(reader, DELTA, "b");
    drop.replace(Layout.part(LAYOUT.run(1, "00000000000000ff"), 1), new byte[1]);
    try (LogDraft running = reader.draft(head, 0)) {
      seal(running, DELTA, people(1, "c"));

      reader.cleanLeftovers();
      running.publish();
    }

    assertThat(paths(LAYOUT.data())).hasSize(3);
    assertThat(writer.backlog(null).logs())
        .flatExtracting(TestFeeds::rows)
        .containsExactly("1|a", "1|b", "1|c");
  }
}
