package dev.rowferry.agent.files;

import dev.rowferry.proto.failure.Failure;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/** An open file that can be read many times, by one thread at a time. */
record DataFile(String path, SeekableByteChannel channel) {
  static final int MAX_ROW_MEGABYTES = 32;
  static final int MAX_ROW_BYTES = MAX_ROW_MEGABYTES << 20;
  static final int MAX_COLUMNS = 4_096;
  private static final int CHUNK_BYTES = 256 << 10;

  /** The bytes from this offset on. Closing the stream leaves the file open. */
  InputStream from(long offset) throws IOException {
    return new FilterInputStream(Channels.newInputStream(channel.position(offset))) {
      // A channel reads through native memory as large as the request, which its thread keeps.
      @Override
      public int read(byte[] into, int start, int length) throws IOException {
        return in.read(into, start, Math.min(length, CHUNK_BYTES));
      }

      @Override
      public void close() {}
    };
  }

  /** The problem completes "Line 7 of people.csv ...". */
  Failure malformed(long line, String problem, String remedy) {
    return malformed(line, problem, remedy, null);
  }

  Failure malformed(long line, String problem, String remedy, @Nullable String detail) {
    return new Failure("Line " + line + " of " + path + " " + problem, remedy, detail, null);
  }

  Failure empty() {
    return new Failure(
        path + " is empty, so it does not even name its columns",
        "Check that the export which makes it has finished");
  }
}
