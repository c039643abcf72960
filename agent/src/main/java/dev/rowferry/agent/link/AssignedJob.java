package dev.rowferry.agent.link;

import dev.rowferry.proto.job.Job;

/** A job from the controller that this agent has checked and may run, with its epoch. */
public record AssignedJob(Job job, int version, long epoch) {}
