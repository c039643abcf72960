package dev.rowferry.store.log;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.nio.ByteBuffer;
import java.util.List;

/** A batch as the bytes that a part would hold, for batches that a run puts aside on disk. */
public final class BatchCodec {
  private BatchCodec() {}

  public static ByteBuffer encode(RowBatch batch) {
    return BatchEncoder.encode(batch);
  }

  public static RowBatch decode(byte[] bytes, List<LogicalType> types) {
    try {
      return BatchDecoder.decode(new WireIn(bytes), types);
    } catch (Malformed e) {
      throw new Failure(
          "Rows that were put aside cannot be read back: " + e.reason(),
          "Run the job with --resync, which names the row if one is at fault");
    }
  }
}
