package dev.rowferry.testing.bench;

import dev.rowferry.testing.Engine;
import java.util.LinkedHashMap;
import java.util.Map;

/** The benchmark's cases by name. */
final class Cases {
  private Cases() {}

  /** Those that run when none is named. */
  static Map<String, Case> standard() {
    Map<String, Case> cases = new LinkedHashMap<>();
    // Start-up
    cases.put("help", StartCases::help);
    cases.put("idle", StartCases::idle);

    // Direct jobs
    cases.put("load-postgresql", new LoadCase(Engine.POSTGRESQL, Contender.ROWFERRY));
    cases.put("load-mysql", new LoadCase(Engine.MYSQL, Contender.ROWFERRY));
    cases.put("diff", new DiffCase(Engine.POSTGRESQL, Contender.ROWFERRY));

    // Incremental capture
    cases.put("watermark", IncrementalCases::watermark);

    // Feeds
    cases.put("feed", FeedCases::throughADrop);
    cases.put("feed-sizes", FeedCases::sizes);

    // Shaping, subsets and masks
    cases.put("subset", new SubsetCase());
    cases.put("masks", new ShapeCase());

    // Files and verification
    cases.put("verify", new VerifyCase());
    cases.put("to-csv", FileCases::toCsv);
    cases.put("from-csv", FileCases::fromCsv);

    // The controller
    cases.put("fleet", new FleetCase());
    cases.put("console", new ConsoleCase());

    return cases;
  }

  static Map<String, Case> all() {
    Map<String, Case> cases = standard();
    cases.put("diff-mysql", new DiffCase(Engine.MYSQL, Contender.ROWFERRY));
    cases.put("feed-poll", FeedCases::idlePoll);
    cases.put("growth", LoadCase::growth);
    cases.put("log", IncrementalCases::logGrowth);
    cases.put("follow", IncrementalCases::follow);
    cases.put("yardsticks", bench -> bench.yardsticks().all());
    cases.put("mysqldump", new LoadCase(Engine.MYSQL, Contender.MYSQLDUMP));
    cases.put("pt-table-sync", new DiffCase(Engine.MYSQL, Contender.PT_TABLE_SYNC));
    return cases;
  }

  static Map<String, Case> forPeer(Contender peer) {
    return Map.of(
        "load-postgresql", new LoadCase(Engine.POSTGRESQL, peer),
        "load-mysql", new LoadCase(Engine.MYSQL, peer),
        "diff", new DiffCase(Engine.POSTGRESQL, peer),
        "diff-mysql", new DiffCase(Engine.MYSQL, peer));
  }
}
