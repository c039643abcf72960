package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/**
 * Text in another encoding, as UTF-8. Bytes that the encoding lacks come out as invalid UTF-8, so
 * that whoever counts the lines can say where they are.
 */
final class Utf8Stream extends InputStream {
  private static final String HALF_A_CHARACTER = String.valueOf(Character.MIN_LOW_SURROGATE);
  private static final byte NEVER_IN_UTF8 = (byte) 0xff;

  private final Reader text;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final CharBuffer chars = CharBuffer.allocate(16 << 10);
  private final ByteBuffer bytes = ByteBuffer.allocate(3 * chars.capacity()).flip();

  Utf8Stream(InputStream in, Charset encoding) {
    text =
        new InputStreamReader(
            in,
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(HALF_A_CHARACTER));
  }

  @Override
  public int read() throws IOException {
    return fill() ? bytes.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int start, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, bytes.remaining());
    bytes.get(into, start, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!bytes.hasRemaining()) {
      if (text.read(chars) < 0) {
        return false;
      }
      chars.flip();
      bytes.clear();
      while (encoder.encode(chars, bytes, false).isError()) {
        chars.get();
        bytes.put(NEVER_IN_UTF8);
      }
      chars.compact();
      bytes.flip();
    }
    return true;
  }
}
