package dev.rowferry.agent.apply;

import dev.rowferry.store.row.RowBatch;

/** Shaped rows, and the same rows in a target's own types. */
public record Converted(RowBatch shaped, RowBatch converted) {}
