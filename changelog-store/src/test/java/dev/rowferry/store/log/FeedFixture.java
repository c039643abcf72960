package dev.rowferry.store.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A reader and a writer in two homes that know each other's keys, and the drop between them. */
abstract class FeedFixture {
  static final Layout LAYOUT = new Layout("staff");

  @TempDir Path directory;
  Folder drop;
  Feed reader;
  Feed writer;

  @BeforeEach
  void meet() {
    drop = new LocalFolder(directory.resolve("drop"));
    reader = feed(drop, "reader", "writer");
    writer = feed(drop, "writer", "reader");
  }

  Keyring keys(String home) {
    return new Keyring(directory.resolve(home));
  }

  Feed feed(Folder folder, String home, String... partners) {
    var known = Stream.of(partners).map(partner -> keys(partner).current().publicKey()).toList();
    return new Feed(folder, "staff", keys(home), known, known, Clock.systemUTC());
  }

  byte[] bytes(String path) {
    return drop.read(path, Integer.MAX_VALUE).orElseThrow();
  }

  List<String> paths(String prefix) {
    return drop.list(prefix).stream().map(Folder.Entry::path).toList();
  }

  static void assertRefused(ThrowingCallable call, RefusedLog.Reason reason, String words) {
    assertThatThrownBy(call)
        .isInstanceOf(RefusedLog.class)
        .hasMessageContaining(words)
        .extracting(refusal -> ((RefusedLog) refusal).reason())
        .isEqualTo(reason);
  }
}
