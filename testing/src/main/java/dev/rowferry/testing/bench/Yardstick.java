package dev.rowferry.testing.bench;

/** The time of some plain piece of work on this machine, in this run. */
record Yardstick(String name, double seconds) {}
