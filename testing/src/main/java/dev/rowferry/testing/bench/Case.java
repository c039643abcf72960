package dev.rowferry.testing.bench;

/** One piece of work: it sets itself up, times itself, checks its result, and reports. */
interface Case {
  void run(Bench bench) throws Exception;
}
