package dev.rowferry.store.log;

import java.util.UUID;

/**
 * One log of one feed.
 *
 * @param sequence from 1
 * @param manifestHash the SHA-256 of the manifest's file, in lower-case hex
 */
public record Position(UUID feedId, long sequence, String manifestHash, long epoch) {}
