package dev.rowferry.store.folder;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** The stream of an {@link Upload}, which outlives the writers that are wrapped around it. */
final class Spool extends BufferedOutputStream {
  private static final int CHUNK_BYTES = 256 << 10;

  Spool(FileChannel file) {
    super(Channels.newOutputStream(file), 64 << 10);
  }

  // A channel copies each write into native memory of the same size, which its thread then keeps.
  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; done += CHUNK_BYTES) {
      super.write(bytes, offset + done, Math.min(CHUNK_BYTES, length - done));
    }
  }

  /** Unlike {@link OutputStream#close}, leaves the file open. */
  @Override
  public void close() throws IOException {
    flush();
  }
}
