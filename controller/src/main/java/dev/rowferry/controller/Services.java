package dev.rowferry.controller;

import dev.rowferry.controller.fleet.Commands;
import dev.rowferry.controller.fleet.Fleet;
import dev.rowferry.controller.fleet.Jobs;
import dev.rowferry.controller.fleet.Links;
import dev.rowferry.controller.fleet.Runs;
import dev.rowferry.controller.member.Access;
import dev.rowferry.controller.member.Authority;
import dev.rowferry.controller.member.Members;
import dev.rowferry.controller.store.MemberStore;
import dev.rowferry.controller.store.Store;
import dev.rowferry.proto.enrol.Address;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * Everything that a controller does, apart from any transport. Each method takes its caller, checks
 * that caller's role, and refuses with a failure.
 */
public record Services(
    Authority authority,
    Access access,
    Fleet fleet,
    Members members,
    Jobs jobs,
    Runs runs,
    Commands commands,
    Links links) {
  public static Services over(Store store, Supplier<Address> advertised, Clock clock) {
    Authority authority = Authority.of(store, clock);
    Access access = new Access(new MemberStore(store), clock);
    Fleet fleet = new Fleet(store, clock);
    Runs runs = new Runs(fleet, store, access);
    Commands commands = new Commands(fleet, store, access, clock);
    return new Services(
        authority,
        access,
        fleet,
        new Members(fleet, store, authority, access, advertised, clock),
        new Jobs(fleet, store, access, clock),
        runs,
        commands,
        new Links(fleet, store, access, runs, commands, clock));
  }
}
