package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.util.List;

/** A first load with a filter and three masks, against the same load without them. */
final class ShapeCase implements Case {
  // The filter keeps nearly every row, so that it does not pay for the masks.
  private static final String FILTER = "amount >= 100 AND status <> 'lost'";

  @Override
  public void run(Bench bench) throws Exception {
    TestDatabase source = bench.orders().kept();
    Timing plain = new LoadCase(Engine.POSTGRESQL, Contender.ROWFERRY).time(bench);
    List<String> expected = source.lines(digest(" WHERE " + FILTER));
    Timing shaped =
        bench.median(
            () -> {
              try (TestDatabase target = TestDatabase.create(Bench.server(Engine.POSTGRESQL))) {
                Shell shell = bench.shell();
                shell.write(
                    "orders.yaml",
                    """
                    connections: {source: {url: "%s"}, target: {url: "%s"}}
                    source:
                      connection: source
                      tables:
                        orders:
                          filter: %s
                          set: {email: mask_email(email), customer_id: mask_digits(customer_id), ordered_on: mask_date(ordered_on)}
                    targets: [{connection: target, create: key}]
                    """
                        .formatted(source.url(), target.url(), FILTER));
                Timing timing = shell.rowferry("run", "orders.yaml");
                if (!target.lines(digest("")).equals(expected)
                    || !target
                        .rows("SELECT 1 FROM orders WHERE email LIKE '%@example.com'")
                        .isEmpty()) {
                  throw new IllegalStateException(
                      "The target does not have the filtered, masked rows");
                }
                return timing;
              }
            });
    bench.report(shaped, new Yardstick("the plain job", plain.seconds()), 1.3);
  }

  /** Figures that the masks leave as they were. */
  private static String digest(String where) {
    return "SELECT count(*), sum(id), sum(amount), count(DISTINCT email), count(DISTINCT customer_id),"
        + " count(DISTINCT ordered_on), sum(char_length(email)) FROM orders"
        + where;
  }
}
