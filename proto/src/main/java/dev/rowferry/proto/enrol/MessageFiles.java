package dev.rowferry.proto.enrol;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.rowferry.proto.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Files in the home folder that hold one message with a format number. */
public final class MessageFiles {
  private MessageFiles() {}

  public static <T> Optional<T> read(
      Path file, Parser<T> parser, ToIntFunction<T> format, int known) {
    T message;
    try {
      message = parser.parseFrom(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new Failure(
          "Cannot read " + file, "Restore it from a backup, or delete it", e.toString(), e);
    }
    if (format.applyAsInt(message) != known) {
      throw new Failure(
          file
              + " is in format "
              + format.applyAsInt(message)
              + ", and this version knows format "
              + known,
          "Upgrade Rowferry, or delete the file if it is damaged");
    }
    return Optional.of(message);
  }

  /** Replaces the file whole or not at all, for this user alone. */
  public static void write(Path file, Message message) {
    try {
      Path draft = Files.createTempFile(file.getParent(), ".draft", "");
      try {
        Files.write(
            draft, message.toByteArray(), StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new Failure(
          "Cannot write " + file, "Check the folder's permissions and free space", e.toString(), e);
    }
  }
}
