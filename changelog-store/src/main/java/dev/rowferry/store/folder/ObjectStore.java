package dev.rowferry.store.folder;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;

/** One bucket or container. Each request is retried with backoff, and has a timeout. */
interface ObjectStore {
  int TRIES = 4;
  Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  Duration SILENCE_TIMEOUT = Duration.ofSeconds(60);

  /** For a whole request of a part's size, since a blocked write has no other bound. */
  Duration REQUEST_TIMEOUT = Duration.ofMinutes(10);

  /** What a write does where the object exists. */
  enum Mode {
    CREATE,
    REPLACE
  }

  /**
   * An SDK's exception, in the terms that decide what to do next.
   *
   * @param status of the HTTP answer, or 0 if none came
   * @param words for the user, without any URL, which may hold a token
   */
  record Fault(int status, String words) {
    static Fault unanswered(Throwable thrown) {
      Throwable root = thrown;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      return new Fault(0, root.toString().replaceAll("\\?\\S+", ""));
    }
  }

  /** False if the mode is {@code CREATE} and the object exists. */
  boolean put(String key, byte[] content, Mode mode);

  /** The same, for at most 10,000 pieces, all but the last of 5 MB or more. */
  boolean put(String key, Iterator<byte[]> pieces, Mode mode);

  Optional<byte[]> get(String key, int limitBytes);

  /** False if there is no such object. */
  boolean download(String key, FileChannel into) throws IOException;

  /** The entries' paths are whole keys. */
  void list(String prefix, Consumer<Folder.Entry> sink);

  void delete(String key);

  Fault describe(RuntimeException thrown);

  void close();
}
