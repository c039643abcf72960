package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Amount;
import dev.rowferry.store.crypto.Sha256;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The encrypted part of a manifest.
 *
 * @param plainBytes its size when decompressed, which says roughly what it takes in memory
 */
record ManifestBody(List<LogTable> tables, Map<String, String> notes, int plainBytes) {
  static byte[] write(List<LogTable> tables, Map<String, String> notes) {
    WireOut out = new WireOut();
    out.list(tables, table -> writeTable(table, out));
    out.list(
        new TreeMap<>(notes).entrySet(), note -> out.text(note.getKey()).text(note.getValue()));
    byte[] plain = out.toArray();
    return new WireOut().u32(plain.length).bytes(Zstd.compress(plain, 1)).toArray();
  }

  private static void writeTable(LogTable table, WireOut out) {
    TableHeader header = table.header();
    SchemaCodec.write(header.schema(), out);
    out.text(header.content().name()).flag(header.partial());
    out.text(header.maxDeletes().toString()).flag(header.deletesConfirmed());
    out.list(
        table.parts(),
        part ->
            out.u32(Layout.partNumber(part.path()))
                .text(part.change().name())
                .u32((int) part.rows())
                .u32((int) part.sizeBytes())
                .hex(part.sha256()));
  }

  static ManifestBody read(ByteBuffer body, String runPrefix) {
    byte[] plain = decompress(body);
    WireIn in = new WireIn(plain);
    List<LogTable> tables = in.list(Limits.TABLES, "tables", () -> readTable(in, runPrefix));
    Map<String, String> notes = new HashMap<>();
    for (Map.Entry<String, String> note :
        in.list(Limits.ENTRIES, "notes", () -> Map.entry(in.text(), in.text()))) {
      notes.put(note.getKey(), note.getValue());
    }
    require(in.atEnd(), "it has bytes after its end");
    Set<TableName> names = new HashSet<>();
    Set<String> paths = new HashSet<>();
    for (LogTable table : tables) {
      require(names.add(table.header().schema().name()), "it lists a table twice");
      table.parts().forEach(part -> require(paths.add(part.path()), "it lists a part twice"));
    }
    return new ManifestBody(tables, notes, plain.length);
  }

  private static byte[] decompress(ByteBuffer body) {
    WireIn in = new WireIn(body);
    byte[] plain = new byte[in.u32(Limits.MANIFEST_BYTES, "bytes")];
    try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
      int length =
          zstd.decompressByteArray(
              plain, 0, plain.length, in.array(), in.position(), body.remaining());
      require(length == plain.length, "it is shorter than it says");
      return plain;
    } catch (ZstdException e) {
      throw new Malformed("it does not decompress");
    }
  }

  private static LogTable readTable(WireIn in, String runPrefix) {
    TableSchema schema = SchemaCodec.read(in);
    TableHeader header =
        new TableHeader(schema, in.word(Content.class), in.flag(), amount(in.name()), in.flag());
    List<Part> parts =
        in.list(
            Limits.ENTRIES,
            "parts",
            () ->
                new Part(
                    Layout.part(runPrefix, in.u32(Integer.MAX_VALUE, "parts")),
                    in.word(Change.class),
                    in.u32(Limits.PART_ROWS, "rows in a part"),
                    in.u32(Limits.PART_BYTES, "bytes in a part"),
                    in.hex(Sha256.BYTES)));
    require(
        !schema.key().isEmpty() || parts.stream().noneMatch(part -> part.change() == Change.DELETE),
        "it deletes from a table without a key");
    return new LogTable(header, parts);
  }

  private static Amount amount(String text) {
    try {
      return Amount.parse(text);
    } catch (InvalidInput e) {
      throw new Malformed("a table's max_deletes is neither a count nor a percentage");
    }
  }
}
