package dev.rowferry.agent.work;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Blocks of bytes in a temporary file, which is made when first needed and outlives no process. */
public final class SpillFile implements AutoCloseable {
  public record Block(long offset, int length) {}

  private final Path folder;
  private @Nullable FileChannel file;
  private long size;

  public SpillFile(Path folder) {
    this.folder = folder;
  }

  public Block append(ByteBuffer bytes) {
    Block block = new Block(size, bytes.remaining());
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile(folder, "spill", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (bytes.hasRemaining()) {
        size += file.write(bytes, size);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return block;
  }

  /** Writes over bytes that were appended. */
  public void overwrite(long offset, ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        requireNonNull(file).write(bytes, offset + bytes.position());
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public byte[] read(Block block) {
    ByteBuffer bytes = ByteBuffer.allocate(block.length());
    try {
      while (bytes.hasRemaining()) {
        if (requireNonNull(file).read(bytes, block.offset() + bytes.position()) < 0) {
          throw new java.io.EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return bytes.array();
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Failure failure(IOException e) {
    return Thread.currentThread().isInterrupted()
        ? Task.stopped()
        : new PassingFault(
            "Cannot use a temporary file in " + folder,
            "Free some space there, and run the job again",
            e.getMessage(),
            e);
  }
}
