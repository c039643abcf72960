package dev.rowferry.store.log;

import static dev.rowferry.store.row.RandomValues.TYPES;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.sun.management.ThreadMXBean;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RandomValues;
import dev.rowferry.store.row.RowBatch;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Damage behind the signature and the cipher, as an accepted publisher could do it. The decoders
 * must give sound results or refuse, and take no more memory than the limits allow.
 */
class DamagedInputTest {
  private static final long MEMORY_CAP_BYTES = Limits.BATCH_BYTES + (8L << 20);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Property(seed = "1", tries = 3000)
  void aDamagedBatch(@ForAll long seed) {
    Random random = new Random(seed);
    List<LogicalType> types = random.ints(3, 0, TYPES.size()).mapToObj(TYPES::get).toList();
    ByteBuffer good = BatchEncoder.encode(RandomValues.batch(types, random.nextInt(1, 80), random));
    byte[] bad = damage(Arrays.copyOf(good.array(), good.arrayOffset() + good.limit()), random);

    decodesOrRefuses(
        () -> {
          RowBatch batch = BatchDecoder.decode(new WireIn(bad), types);
          assertThat(TestFeeds.rows(batch.filter(row -> row < 100))).isNotEmpty();
        });
  }

  @Property(seed = "2", tries = 3000)
  void aDamagedManifestBody(@ForAll long seed) {
    Random random = new Random(seed);
    Part part = new Part("run/1.part", Change.DELETE, 5, 100, "ab".repeat(32));
    LogTable table = new LogTable(TestFeeds.header(TestFeeds.PEOPLE, Content.DELTA), List.of(part));
    byte[] good = ManifestBody.write(List.of(table), Map.of("a", "b"));
    byte[] plain =
        damage(
            Zstd.decompress(
                Arrays.copyOfRange(good, 4, good.length), ByteBuffer.wrap(good).getInt()),
            random);
    byte[] bad =
        random.nextInt(4) == 0
            ? damage(good, random)
            : new WireOut().u32(plain.length).bytes(Zstd.compress(plain)).toArray();

    decodesOrRefuses(
        () -> {
          for (LogTable read : ManifestBody.read(ByteBuffer.wrap(bad), "run/").tables()) {
            assertThat(Arrays.stream(read.header().schema().keyIndexes())).doesNotContain(-1);
            assertThat(read.parts()).allMatch(each -> each.path().matches("run/\\d+\\.part"));
          }
        });
  }

  static byte[] damage(byte[] good, Random random) {
    byte[] bad = good.clone();
    int at = random.nextInt(bad.length);
    switch (random.nextInt(4)) {
      case 0 -> bad = Arrays.copyOf(bad, at);
      case 1 -> bad[at] ^= (byte) (1 << random.nextInt(8));
      case 2 -> Arrays.fill(bad, at, Math.min(bad.length, at + random.nextInt(1, 9)), (byte) 0xff);
      default -> bad[at] = (byte) random.nextInt(256);
    }
    return bad;
  }

  private static void decodesOrRefuses(Runnable decoding) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      decoding.run();
    } catch (Malformed refusal) {
      assertThat(refusal.reason()).isNotBlank();
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MEMORY_CAP_BYTES);
    }
  }
}
