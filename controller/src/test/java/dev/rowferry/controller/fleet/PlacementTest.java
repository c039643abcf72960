package dev.rowferry.controller.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PlacementTest {
  private static final Set<String> NEEDS = Set.of("db");

  @Property(tries = 300, seed = "1")
  void aJobMovesOnlyFromALostHolderAndOnlyToAnOnlineOne(
      @ForAll @Size(min = 1, max = 6) List<Placement.Presence> presences) {
    List<Placement.Candidate> pool =
        IntStream.range(0, presences.size())
            .mapToObj(i -> new Placement.Candidate("" + i, presences.get(i), NEEDS))
            .toList();
    String holder = new Placement(Map.of()).place("0", NEEDS, pool);
    boolean moves =
        presences.get(0) == Placement.Presence.LOST
            && presences.contains(Placement.Presence.ONLINE);
    assertThat(!holder.equals("0")).isEqualTo(moves);
    assertThat(presences.get(Integer.parseInt(holder)))
        .isEqualTo(moves ? Placement.Presence.ONLINE : presences.get(0));
  }

  @Property(tries = 50, seed = "1")
  void newJobsSpreadEvenlyOverTheMembersThatHaveTheirConnections(
      @ForAll @IntRange(min = 1, max = 5) int members,
      @ForAll @IntRange(min = 1, max = 8) int each) {
    List<Placement.Candidate> pool =
        IntStream.rangeClosed(0, members)
            .mapToObj(
                i ->
                    new Placement.Candidate(
                        "" + i, Placement.Presence.ONLINE, i == 0 ? Set.of() : NEEDS))
            .toList();
    Placement placement = new Placement(Map.of());
    Map<String, Long> load =
        Stream.generate(() -> placement.place("", NEEDS, pool))
            .limit((long) members * each)
            .collect(Collectors.groupingBy(id -> id, Collectors.counting()));
    assertThat(load).doesNotContainKey("0");
    assertThat(load.values()).containsOnly((long) each);
  }
}
