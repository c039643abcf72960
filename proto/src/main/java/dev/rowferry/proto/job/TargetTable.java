package dev.rowferry.proto.job;

/**
 * One entry of a target's {@code tables}.
 *
 * @param name a table's name in the log, or a pattern
 * @param options already merged over the target's
 */
public record TargetTable(String name, TargetOptions options) {}
