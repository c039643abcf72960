package dev.rowferry.proto.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The feed that a reader writes.
 *
 * @param keep how long logs are kept; null for ever
 */
public record Publish(String drop, String feed, @Nullable Duration keep) {}
