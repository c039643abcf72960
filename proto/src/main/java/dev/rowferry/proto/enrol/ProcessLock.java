package dev.rowferry.proto.enrol;

import dev.rowferry.proto.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps a second controller or agent out of one home. The system frees it when a process dies. */
public final class ProcessLock implements AutoCloseable {
  private final FileChannel channel;

  private ProcessLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Locks {@code folder} for the holder, which messages name as given: "controller" or "agent". */
  public static ProcessLock take(Path folder, String holder) {
    try {
      FileChannel channel =
          FileChannel.open(
              folder.resolve(holder + ".lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE);
      if (!tryLock(channel)) {
        channel.close();
        throw new Failure(
            "Another " + holder + " is running in " + folder,
            "Stop it, or give this one its own ROWFERRY_HOME");
      }
      return new ProcessLock(channel);
    } catch (IOException e) {
      throw new Failure("Cannot lock " + folder, "Check its permissions", e.toString(), e);
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
