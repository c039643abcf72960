package dev.rowferry.agent.shape.expr;

/** An expression is wrong. The compiler adds where it stands. */
final class Refusal extends RuntimeException {
  private final String problem;
  private final String remedy;

  Refusal(String problem, String remedy) {
    super(problem, null, false, false);
    this.problem = problem;
    this.remedy = remedy;
  }

  String problem() {
    return problem;
  }

  String remedy() {
    return remedy;
  }
}
