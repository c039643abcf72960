package dev.rowferry.testing.bench;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** The reference table as tab-separated text: the same rows every time, of about 185 bytes. */
final class OrdersText {
  private static final String NULL = "\\N";
  private static final List<String> STATUSES = List.of("new", "paid", "shipped", "returned");
  private static final List<String> CITIES = List.of("Genève", "Bogotá", "大阪", "Denver", "Poznań");
  private static final LocalDate FIRST_DAY = LocalDate.of(2022, 1, 1);
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private OrdersText() {}

  static void write(Writer out, int rows) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int id = 1; id <= rows; id++) {
      LocalDateTime created = FIRST_DAY.atStartOfDay().plusSeconds(5L * id);
      out.write(
          String.join(
              "\t",
              Integer.toString(id),
              Integer.toString(random.nextInt(250_000)),
              STATUSES.get(random.nextInt(STATUSES.size())),
              hex(random, 6 + id % 9) + "@example.com",
              id % 11 == 0 ? NULL : CITIES.get(random.nextInt(CITIES.size())),
              BigDecimal.valueOf(random.nextInt(10_000_000), 2).toPlainString(),
              id % 7 == 0 ? NULL : Double.toString(random.nextInt(100_000) / 64.0),
              Integer.toString(1 + random.nextInt(40)),
              FIRST_DAY.plusDays(random.nextInt(1500)).toString(),
              id % 5 == 0 ? NULL : "ref " + hex(random, 8 + id % 56) + " ring twice at side door",
              SECONDS.format(created),
              MICROSECONDS.format(created.plusNanos(3000L * id))));
      out.write('\n');
    }
  }

  private static String hex(SplittableRandom random, int digits) {
    byte[] bytes = new byte[digits / 2 + 1];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes).substring(0, digits);
  }
}
