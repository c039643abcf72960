package dev.rowferry.store.log;

import dev.rowferry.store.crypto.PublicKey;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.function.Consumer;

/** A published log whose manifest has been verified and decrypted. */
public final class ChangeLog implements PartReader {
  private final Manifest manifest;
  private final PublicKey publisher;
  private final int manifestBytes;
  private final StoredParts parts;

  ChangeLog(Manifest manifest, PublicKey publisher, int manifestBytes, StoredParts parts) {
    this.manifest = manifest;
    this.publisher = publisher;
    this.manifestBytes = manifestBytes;
    this.parts = parts;
  }

  public Manifest manifest() {
    return manifest;
  }

  public PublicKey publisher() {
    return publisher;
  }

  @Override
  public void read(TableSchema schema, Part part, Consumer<RowBatch> sink) {
    parts.read(schema, part, sink);
  }

  StoredParts parts() {
    return parts;
  }

  /** The decompressed size of its manifest, by which whoever holds many logs bounds them. */
  public int manifestBytes() {
    return manifestBytes;
  }
}
