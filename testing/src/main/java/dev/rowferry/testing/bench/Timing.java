package dev.rowferry.testing.bench;

/**
 * One whole process, from its start to its end.
 *
 * @param residentMegabytes the peak of its largest process; 0 if it was not measured
 */
record Timing(double seconds, double cpuSeconds, long residentMegabytes) {
  /** This process and then the other. */
  Timing plus(Timing other) {
    return new Timing(
        seconds + other.seconds,
        cpuSeconds + other.cpuSeconds,
        Math.max(residentMegabytes, other.residentMegabytes));
  }
}
