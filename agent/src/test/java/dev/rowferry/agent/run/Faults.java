package dev.rowferry.agent.run;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.store.folder.Folder;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;

/** Makes one chosen call to a drop or a target go wrong. */
final class Faults {
  enum Kind {
    /** The process dies before the call, so that nothing after it happens either. */
    CRASH_BEFORE,
    CRASH_AFTER,
    REFUSED,
    /** The call takes effect, and its answer is lost. */
    LOST_ANSWER,
    /** Someone else gets to work just before the call. */
    RIVAL
  }

  static final class Crash extends Error {}

  private final Kind kind;
  private final Runnable rival;
  private int callsLeft;
  private boolean dead;
  private boolean inTransaction;

  Faults(Kind kind, int call, Runnable rival) {
    this.kind = kind;
    this.rival = rival;
    callsLeft = call;
  }

  Wiring wiring() {
    return new Wiring(drop -> faulty(Folder.class, drop), target -> faulty(Target.class, target));
  }

  synchronized boolean struck() {
    return callsLeft < 0;
  }

  private <T> T faulty(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> call(real, method, args)));
  }

  private Object call(Object real, Method method, Object[] args) throws Throwable {
    // A dead process's connections are closed for it, and its transactions rolled back.
    boolean counts = !Set.of("close", "name", "toString").contains(method.getName());
    boolean now = counts && isDue();
    if (now && kind == Kind.RIVAL) {
      rival.run();
    } else if (now && (kind == Kind.CRASH_BEFORE || kind == Kind.REFUSED)) {
      fail();
    }
    Object result;
    try {
      result = method.invoke(real, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (now && (kind == Kind.CRASH_AFTER || kind == Kind.LOST_ANSWER)) {
      if (result instanceof AutoCloseable opened) {
        opened.close();
      }
      fail();
    }
    return result instanceof Apply apply ? begun(apply) : result;
  }

  private synchronized Apply begun(Apply apply) {
    inTransaction = true;
    return faulty(Apply.class, apply);
  }

  private synchronized boolean isDue() {
    if (dead) {
      throw new Crash();
    }
    // A rival would wait for this transaction's lock, which waits for the rival.
    return !(kind == Kind.RIVAL && inTransaction) && callsLeft-- == 0;
  }

  private synchronized void fail() {
    dead = kind == Kind.CRASH_BEFORE || kind == Kind.CRASH_AFTER;
    if (dead) {
      throw new Crash();
    }
    throw new PassingFault("A simulated fault", "Try again");
  }
}
