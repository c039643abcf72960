package dev.rowferry.proto.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The feed that a writer follows.
 *
 * @param id the only feed id to accept
 */
public record Subscribe(
    String drop, String feed, @Nullable Duration staleAfter, @Nullable String id) {}
