package dev.rowferry.agent.files;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.rowferry.proto.failure.Failure;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * The pages of one column of one row group, read one at a time. The library's own reader takes a
 * whole row group into memory, and other programs write groups larger than this one's heap.
 */
final class ParquetPages implements PageReader {
  private static final int MAX_PAGE_BYTES = 2 * DataFile.MAX_ROW_BYTES;

  private static final class Buffered extends BufferedInputStream {
    Buffered(InputStream in) {
      super(in);
    }

    int unread() {
      return count - pos;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Pages are never compared.
  private record Page(PageHeader header, byte[] body, long end) {}

  private final DataFile file;
  private final ColumnChunkMetaData chunk;
  private long offset;

  ParquetPages(DataFile file, ColumnChunkMetaData chunk) {
    this.file = file;
    this.chunk = chunk;
    offset = chunk.getStartingPos();
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      Page page = peek();
      PageHeader header = page.header();
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        return null;
      }
      offset = page.end();
      return new DictionaryPage(
          expand(page.body(), header.getUncompressed_page_size()),
          bounded(header.getDictionary_page_header().getNum_values()),
          encoding(header.getDictionary_page_header().getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public DataPage readPage() {
    try {
      Page page = peek();
      offset = page.end();
      return page.header().getType() == PageType.DATA_PAGE ? version1(page) : version2(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataPage version1(Page page) throws IOException {
    DataPageHeader header = page.header().getData_page_header();
    int size = page.header().getUncompressed_page_size();
    return new DataPageV1(
        expand(page.body(), size),
        header.getNum_values(),
        size,
        null,
        encoding(header.getRepetition_level_encoding()),
        encoding(header.getDefinition_level_encoding()),
        encoding(header.getEncoding()));
  }

  private DataPage version2(Page page) throws IOException {
    DataPageHeaderV2 header = page.header().getData_page_header_v2();
    byte[] body = page.body();
    int repetitions = header.getRepetition_levels_byte_length();
    int levels = repetitions + header.getDefinition_levels_byte_length();
    byte[] values = Arrays.copyOfRange(body, levels, body.length);
    return DataPageV2.uncompressed(
        header.getNum_rows(),
        header.getNum_nulls(),
        header.getNum_values(),
        BytesInput.from(body, 0, repetitions),
        BytesInput.from(body, repetitions, levels - repetitions),
        encoding(header.getEncoding()),
        header.isIs_compressed() && values.length > 0
            ? expand(values, page.header().getUncompressed_page_size() - levels)
            : BytesInput.from(values),
        null);
  }

  private Page peek() throws IOException {
    Buffered in = new Buffered(file.from(offset));
    PageHeader header = Util.readPageHeader(in);
    byte[] body = exactly(in, header.getCompressed_page_size());
    if (header.isSetCrc()) {
      CRC32 sum = new CRC32();
      sum.update(body);
      if ((int) sum.getValue() != header.getCrc()) {
        throw new IOException("a page does not match its checksum");
      }
    }
    return new Page(header, body, file.channel().position() - in.unread());
  }

  private BytesInput expand(byte[] compressed, int size) throws IOException {
    InputStream in = new ByteArrayInputStream(compressed);
    switch (chunk.getCodec()) {
      case UNCOMPRESSED -> {
        return BytesInput.from(compressed);
      }
      case SNAPPY -> {
        bounded(Snappy.uncompressedLength(compressed));
        return BytesInput.from(Snappy.uncompress(compressed));
      }
      case GZIP -> in = new GZIPInputStream(in);
      case ZSTD -> in = new ZstdInputStreamNoFinalizer(in);
      default ->
          throw new Failure(
              file.path() + " is compressed with " + chunk.getCodec(),
              "Write it with Snappy, zstd or gzip");
    }
    try (InputStream expanding = in) {
      return BytesInput.from(exactly(expanding, size));
    }
  }

  private byte[] exactly(InputStream in, int size) throws IOException {
    byte[] bytes = new byte[bounded(size)];
    if (in.readNBytes(bytes, 0, size) < size) {
      throw new IOException("a page is cut short");
    }
    return bytes;
  }

  private int bounded(int size) {
    if (size > MAX_PAGE_BYTES) {
      throw new Failure(
          "%s has a page of more than %d MB in the column %s"
              .formatted(file.path(), MAX_PAGE_BYTES >> 20, chunk.getPath().toDotString()),
          "Write it with smaller pages or row groups");
    }
    return size;
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }
}
