package dev.rowferry.store.folder;

import java.io.OutputStream;

/** A file being written, which appears whole at {@link #create} or {@link #replace}, or never. */
public interface Upload extends AutoCloseable {
  /** Buffered. Closing it neither commits nor discards. */
  OutputStream stream();

  /** As {@link Folder#create}. */
  boolean create();

  void replace();

  /** Discards whatever was not committed. */
  @Override
  void close();
}
